// A tiled product of square matrices. Each block keeps a strip of A and of B in shared memory.
#ifndef GEMM_CUH
#define GEMM_CUH

#include <ptxstat/launch.cuh>

constexpr int side = 16; // a block is side x side threads

struct Product {
    const float *a, *b;
    float *c;
    int n; // a multiple of every tile's size and depth
};

template <int Tile, int Depth> struct Storage {
    float a[Tile][Depth];
    float b[Depth][Tile];
};

template <int Tile, int Depth> __global__ void gemm(Product p)
{
    extern __shared__ float memory[];
    auto &strips = *reinterpret_cast<Storage<Tile, Depth> *>(memory);
    constexpr int share = Tile / side;
    const int top = blockIdx.y * Tile, left = blockIdx.x * Tile;
    const int x = threadIdx.x, y = threadIdx.y;

    float sums[share][share] = {};
    for (int start = 0; start < p.n; start += Depth) {
        for (int i = y * side + x; i < Tile * Depth; i += side * side) {
            strips.a[i / Depth][i % Depth] = p.a[(top + i / Depth) * p.n + start + i % Depth];
            strips.b[i / Tile][i % Tile] = p.b[(start + i / Tile) * p.n + left + i % Tile];
        }
        __syncthreads();
#pragma unroll 1
        for (int k = 0; k < Depth; k++)
            for (int i = 0; i < share; i++)
                for (int j = 0; j < share; j++)
                    sums[i][j] += strips.a[i * side + y][k] * strips.b[k][j * side + x];
        __syncthreads();
    }
    for (int i = 0; i < share; i++)
        for (int j = 0; j < share; j++)
            p.c[(top + i * side + y) * p.n + left + j * side + x] = sums[i][j];
}

// LowestArch and HighestArch tell ptxstat which GPUs the caller keeps this launch to.
template <int Tile, int Depth, unsigned LowestArch = 0, unsigned HighestArch = 0>
cudaError_t multiply(Product p)
{
    constexpr auto bytes = sizeof(Storage<Tile, Depth>);
    constexpr bool opt_in = bytes > 48 * 1024;
    ptxstat::declare_launch<gemm<Tile, Depth>, bytes, side * side, opt_in, LowestArch,
                            HighestArch>();
    if (opt_in)
        cudaFuncSetAttribute(gemm<Tile, Depth>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    gemm<Tile, Depth><<<dim3(p.n / Tile, p.n / Tile), dim3(side, side), bytes>>>(p);
    return cudaGetLastError();
}

cudaError_t multiply_with_largest_tile(Product p);

#endif
