// Tangled from the chapter matmul; edit that.
#include "harness/launch.cuh"
#include "matmul/product.h"

__global__ void tiled_cuda_matmul(float *C, const float *A, const float *B,
                                  uint32_t M, uint32_t K, uint32_t N,
                                  uint32_t tile_width)
{
    // find the two tiles, and this thread's element of C
    extern __shared__ float tiles[];
    uint32_t t = tile_width, x = threadIdx.x, y = threadIdx.y;
    float *tile_a = tiles, *tile_b = tiles + (size_t)t * t;
    size_t i = blockIdx.y * t + y, j = blockIdx.x * t + x;
    float sum = 0;
    for (size_t k0 = 0; k0 < K; k0 += t) {
        // copy one element of each tile
        tile_a[y * t + x] = i < M && k0 + x < K ? A[i * K + k0 + x] : 0;
        tile_b[y * t + x] = k0 + y < K && j < N ? B[(k0 + y) * N + j] : 0;
        __syncthreads();
        for (uint32_t k = 0; k < t; k++)
            sum += tile_a[y * t + k] * tile_b[k * t + x];
        __syncthreads();
    }
    if (i < M && j < N)
        C[i * N + j] = sum;
}

void multiply_tiled(struct job *job)
{
    // launch the tiled kernel on every band
    uint32_t t = knob("tile");
    size_t M = job->M, K = job->K, N = job->N, band = band_height(t);
    for (size_t top = 0; top < M; top += band) {
        size_t rows = smaller(band, M - top);
        dim3 grid(tiles_in(N, t), tiles_in(rows, t)), block(t, t);
        tiled_cuda_matmul<<<grid, block, 2 * sizeof(float) * t * t>>>(
            job->gpu_c + top * N, job->gpu_a + top * K, job->gpu_b, rows, K, N,
            t);
    }
}
