// Launches kernels on either side of each limit of sm_90, and prints what the GPU did with each.
#include <ptxstat/launch.cuh>

#include <cstdio>

template <int Id, int StaticBytes> __global__ void shared(char *out)
{
    __shared__ char fixed[StaticBytes];
    fixed[threadIdx.x] = out[0];
    __syncthreads();
    out[threadIdx.x] = fixed[out[1]];
}

template <int Id> __global__ void __maxnreg__(136) registers(char *out)
{
    float live[160];
    volatile float *values = reinterpret_cast<float *>(out);
#pragma unroll
    for (int i = 0; i < 160; i++)
        live[i] = values[i];
#pragma unroll
    for (int i = 0; i < 160; i++)
        values[i] = live[159 - i];
}

template <int Id, int Bytes> __global__ void stack(char *out)
{
    volatile char frame[Bytes];
    frame[out[0]] = 1;
    out[1] = frame[out[2]];
}

template <auto Kernel, int Dynamic, int Threads, bool OptIn> void launch(char *memory)
{
    ptxstat::declare_launch<Kernel, Dynamic, Threads, OptIn>();
    if (OptIn)
        cudaFuncSetAttribute(Kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, Dynamic);
    cudaGetLastError();
    cudaMemset(memory, 0, 4096);
    Kernel<<<1, Threads, Dynamic>>>(memory);
    cudaError_t error = cudaGetLastError();
    const char *name = "";
    cudaFuncGetName(&name, Kernel);
    std::printf("%s %s\n", name, cudaGetErrorName(error ? error : cudaDeviceSynchronize()));
}

int main()
{
    char *memory;
    if (cudaMalloc(&memory, 4096) != cudaSuccess)
        return 1;
    launch<shared<0, 4000>, 45152, 32, false>(memory);
    launch<shared<1, 4000>, 45153, 32, false>(memory);
    launch<shared<2, 4000>, 228448, 32, true>(memory);
    launch<shared<3, 4000>, 228449, 32, true>(memory);
    launch<shared<4, 1024>, 0, 1024, false>(memory);
    launch<shared<5, 1024>, 0, 1025, false>(memory);
    launch<registers<0>, 0, 384, false>(memory);
    launch<registers<1>, 0, 385, false>(memory);
    launch<stack<0, 523712>, 0, 1, false>(memory);
    launch<stack<1, 523720>, 0, 1, false>(memory);
}
