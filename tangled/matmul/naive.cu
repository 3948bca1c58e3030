// Tangled from the chapter matmul; edit that.
#include "harness/launch.cuh"
#include "matmul/product.h"

__global__ void naive_cuda_matmul(float *C, const float *A, const float *B,
                                  uint32_t M, uint32_t K, uint32_t N)
{
    size_t i = blockIdx.y * blockDim.y + threadIdx.y;
    size_t j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= M || j >= N)
        return;
    float sum = 0;
    for (size_t k = 0; k < K; k++)
        sum += A[i * K + k] * B[k * N + j];
    C[i * N + j] = sum;
}

void multiply_naive(struct job *job)
{
    // launch the naive kernel on every band
    size_t M = job->M, K = job->K, N = job->N, band = band_height(16);
    for (size_t top = 0; top < M; top += band) {
        size_t rows = smaller(band, M - top);
        dim3 grid(tiles_in(N, 16), tiles_in(rows, 16)), block(16, 16);
        naive_cuda_matmul<<<grid, block>>>(
            job->gpu_c + top * N, job->gpu_a + top * K, job->gpu_b, rows, K, N);
    }
}
