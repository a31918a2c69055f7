// Launches each tile, and compares its product with the host's.
#include "gemm.cuh"

#include <algorithm>
#include <cstdio>

constexpr int n = 256;

// The inputs are small integers, so the sums are exact in any order.
static bool is_right(Product p)
{
    for (int i = 0; i < n * n; i++) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += p.a[i / n * n + k] * p.b[k * n + i % n];
        if (p.c[i] != sum)
            return false;
    }
    return true;
}

static bool try_tile(int tile, cudaError_t (*launch)(Product), Product p)
{
    std::fill_n(p.c, n * n, 0.0f);
    cudaError_t status = launch(p);
    if (status == cudaSuccess)
        status = cudaDeviceSynchronize();
    bool right = status == cudaSuccess && is_right(p);
    std::printf("tile %3d: %s, %s product\n", tile, cudaGetErrorName(status),
                right ? "right" : "wrong");
    return right;
}

int main()
{
    float *matrices;
    if (cudaError_t status = cudaMallocManaged(&matrices, 3 * n * n * sizeof(float))) {
        std::fprintf(stderr, "gemm: %s\n", cudaGetErrorString(status));
        return 2;
    }
    for (int i = 0; i < 2 * n * n; i++)
        matrices[i] = i % 7 - i % 5;
    Product p{matrices, matrices + n * n, matrices + 2 * n * n, n};

    bool right = try_tile(32, multiply<32, 32>, p);
    right &= try_tile(64, multiply<64, 64>, p);
    right &= try_tile(128, multiply_with_largest_tile, p);
    cudaFree(matrices);
    return right ? 0 : 1;
}
