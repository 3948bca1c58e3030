// Tangled from the chapter matmul; edit that.
#include "harness/launch.cuh"
#include "matmul/product.h"

__global__ void tiled_cuda_matmul(float *C, const float *A, const float *B,
                                  uint32_t m, uint32_t n, uint32_t p,
                                  uint32_t tile_width)
{
    // find the two tiles, and this thread's element of C
    extern __shared__ float tiles[];
    uint32_t t = tile_width, x = threadIdx.x, y = threadIdx.y;
    float *tile_a = tiles, *tile_b = tiles + (size_t)t * t;
    size_t i = blockIdx.y * t + y, j = blockIdx.x * t + x;
    float sum = 0;
    for (size_t k0 = 0; k0 < n; k0 += t) {
        // copy one element of each tile
        tile_a[y * t + x] = i < m && k0 + x < n ? A[i * n + k0 + x] : 0;
        tile_b[y * t + x] = k0 + y < n && j < p ? B[(k0 + y) * p + j] : 0;
        __syncthreads();
        for (uint32_t k = 0; k < t; k++)
            sum += tile_a[y * t + k] * tile_b[k * t + x];
        __syncthreads();
    }
    if (i < m && j < p)
        C[i * p + j] = sum;
}

void multiply_tiled(struct job *job)
{
    // launch the tiled kernel on every band
    uint32_t t = knob("tile");
    size_t m = job->m, n = job->n, p = job->p, band = band_height(t);
    for (size_t top = 0; top < m; top += band) {
        size_t rows = smaller(band, m - top);
        dim3 grid(tiles_in(p, t), tiles_in(rows, t)), block(t, t);
        tiled_cuda_matmul<<<grid, block, 2 * sizeof(float) * t * t>>>(
            job->gpu_c + top * p, job->gpu_a + top * n, job->gpu_b, rows, n, p,
            t);
    }
}
