// Tangled from the chapter matmul; edit that.
#include "harness/launch.cuh"
#include "matmul/product.h"

__global__ void naive_cuda_matmul(float *C, const float *A, const float *B,
                                  uint32_t m, uint32_t n, uint32_t p)
{
    size_t i = blockIdx.y * blockDim.y + threadIdx.y;
    size_t j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= m || j >= p)
        return;
    float sum = 0;
    for (size_t k = 0; k < n; k++)
        sum += A[i * n + k] * B[k * p + j];
    C[i * p + j] = sum;
}

void multiply_naive(struct job *job)
{
    // launch the naive kernel on every band
    size_t m = job->m, n = job->n, p = job->p, band = band_height(16);
    for (size_t top = 0; top < m; top += band) {
        size_t rows = smaller(band, m - top);
        dim3 grid(tiles_in(p, 16), tiles_in(rows, 16)), block(16, 16);
        naive_cuda_matmul<<<grid, block>>>(
            job->gpu_c + top * p, job->gpu_a + top * n, job->gpu_b, rows, n, p);
    }
}
