// Compiles cleanly for every target, but a launch with 48K of dynamic shared memory fails, as the
// 4,000 static bytes count too. tile.log is what nvcc 13.0 printed for it.
__global__ void tile(float *out, const float *in, int n)
{
    __shared__ float weights[1000];
    extern __shared__ float window[];
    for (int i = threadIdx.x; i < 1000; i += blockDim.x)
        weights[i] = in[i];
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        window[i] = in[1000 + i];
    __syncthreads();
    out[threadIdx.x] = weights[threadIdx.x % 1000] * window[n - 1 - threadIdx.x];
}
