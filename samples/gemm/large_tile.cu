// The 128 x 128 tile takes 128K of shared memory. A block can have 163K on sm_80 and 227K on
// sm_90, but 99K on sm_86. The compiler accepts it for all three.
#include "gemm.cuh"

cudaError_t multiply_with_largest_tile(Product p)
{
#ifdef GEMM_GUARD
    cudaDeviceProp gpu{};
    cudaGetDeviceProperties(&gpu, 0);
    switch (gpu.major * 10 + gpu.minor) {
    case 80:
        return multiply<128, 128, 80, 80>(p);
    case 90:
        return multiply<128, 128, 90, 90>(p);
    default:
        return multiply<128, 64>(p);
    }
#else
    return multiply<128, 128>(p);
#endif
}
