// Tangled from the chapter matmul; edit that.
#include "matmul/product.h"
#include <string.h>

static void multiply_row(const struct job *job, size_t i)
{
    const float *a = job->a, *b = job->b;
    size_t K = job->K, N = job->N;
    for (size_t j = 0; j < N; j++) {
        float sum = 0;
        for (size_t k = 0; k < K; k++)
            sum += a[i * K + k] * b[k * N + j];
        job->c[i * N + j] = sum;
    }
}

void cpu_naive(struct job *job)
{
    for (size_t i = 0; i < job->M; i++)
        multiply_row(job, i);
}

void cpu_blocked(struct job *job)
{
    size_t M = job->M, K = job->K, N = job->N, s = knob("block");
    memset(job->c, 0, M * N * sizeof(float));
    for (size_t i0 = 0; i0 < M; i0 += s)
        for (size_t k0 = 0; k0 < K; k0 += s)
            for (size_t j0 = 0; j0 < N; j0 += s) {
                // add the product of two blocks to a block of C
                size_t width = smaller(s, N - j0);
                for (size_t i = i0; i < smaller(i0 + s, M); i++)
                    for (size_t k = k0; k < smaller(k0 + s, K); k++) {
                        float a = job->a[i * K + k];
                        const float *restrict b = job->b + k * N + j0;
                        float *restrict c = job->c + i * N + j0;
                        for (size_t j = 0; j < width; j++)
                            c[j] += a * b[j];
                    }
            }
}

void cpu_parallel(struct job *job)
{
#pragma omp parallel for
    for (size_t i = 0; i < job->M; i++)
        multiply_row(job, i);
}
