// Tangled from the chapter sgemm; edit that.
#include "matmul/product.h"
#include <stdlib.h>
#include <string.h>

#define T ((size_t)4)
#define R ((size_t)32)

static inline void copy_row(float *to, size_t length, const float *matrix,
                            size_t at, size_t left)
{
    if (left >= length)
        memcpy(to, matrix + at, length * sizeof(float));
    else
        for (size_t e = 0; e < length; e++)
            to[e] = e < left ? matrix[at + e] : 0;
}

static void step(const struct job *job, float acc[R][R], size_t i0, size_t j0,
                 size_t k0)
{
    if (i0 >= job->M || j0 >= job->N)
        return;
    // copy the buffers, with zeros past the edges
    size_t M = job->M, K = job->K, N = job->N;
    float of_a[R][T], of_b[T][R];
    for (size_t r = 0; r < R; r++)
        copy_row(of_a[r], T, job->a, (i0 + r) * K + k0,
                 i0 + r < M ? K - k0 : 0);
    for (size_t k = 0; k < T; k++)
        copy_row(of_b[k], R, job->b, (k0 + k) * N + j0,
                 k0 + k < K ? N - j0 : 0);
    for (size_t r = 0; r < R; r++)
#pragma omp simd
        for (size_t s = 0; s < R; s++)
            for (size_t k = 0; k < T; k++)
                acc[r][s] += of_a[r][k] * of_b[k][s];
}

void cpu_plain(struct job *job)
{
    cpu_parallel(job);
}

void cpu_transposed(struct job *job)
{
    size_t M = job->M, K = job->K, N = job->N;
    float *bt = allocate(N * K, sizeof(float));
#pragma omp parallel for
    for (size_t j = 0; j < N; j++) {
        for (size_t k = 0; k < K; k++)
            bt[j * K + k] = job->b[k * N + j];
    }
    // multiply rows of A by rows of bt
#pragma omp parallel for
    for (size_t i = 0; i < M; i++)
        for (size_t j = 0; j < N; j++) {
            float sum = 0;
            for (size_t k = 0; k < K; k++)
                sum += job->a[i * K + k] * bt[j * K + k];
            job->c[i * N + j] = sum;
        }
    free(bt);
}

void cpu_tiled(struct job *job)
{
#pragma omp parallel for collapse(2)
    for (size_t i0 = 0; i0 < job->M; i0 += T * R)
        for (size_t j0 = 0; j0 < job->N; j0 += T * R) {
            float acc[T][T][R][R] = {0};
            for (size_t k0 = 0; k0 < job->K; k0 += T)
                for (size_t y = 0; y < T; y++)
                    for (size_t x = 0; x < T; x++)
                        step(job, acc[y][x], i0 + y * R, j0 + x * R, k0);
            // write the register tiles to C
            for (size_t i = 0; i < smaller(T * R, job->M - i0); i++)
                for (size_t j = 0; j < smaller(T * R, job->N - j0); j++)
                    job->c[(i0 + i) * job->N + j0 + j] =
                        acc[i / R][j / R][i % R][j % R];
        }
}
