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

static void step(const struct job *job, float patch[R][R], size_t i0, size_t j0,
                 size_t k0)
{
    if (i0 >= job->m || j0 >= job->p)
        return;
    // copy the buffers, with zeros past the edges
    size_t m = job->m, n = job->n, p = job->p;
    float of_a[R][T], of_b[T][R];
    for (size_t r = 0; r < R; r++)
        copy_row(of_a[r], T, job->a, (i0 + r) * n + k0,
                 i0 + r < m ? n - k0 : 0);
    for (size_t k = 0; k < T; k++)
        copy_row(of_b[k], R, job->b, (k0 + k) * p + j0,
                 k0 + k < n ? p - j0 : 0);
    for (size_t r = 0; r < R; r++)
#pragma omp simd
        for (size_t s = 0; s < R; s++)
            for (size_t k = 0; k < T; k++)
                patch[r][s] += of_a[r][k] * of_b[k][s];
}

void cpu_plain(struct job *job)
{
    cpu_parallel(job);
}

void cpu_transposed(struct job *job)
{
    size_t m = job->m, n = job->n, p = job->p;
    float *bt = allocate(p * n, sizeof(float));
#pragma omp parallel for
    for (size_t j = 0; j < p; j++) {
        for (size_t k = 0; k < n; k++)
            bt[j * n + k] = job->b[k * p + j];
    }
    // multiply rows of A by rows of bt
#pragma omp parallel for
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < p; j++) {
            float sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += job->a[i * n + k] * bt[j * n + k];
            job->c[i * p + j] = sum;
        }
    free(bt);
}

void cpu_tiled(struct job *job)
{
#pragma omp parallel for collapse(2)
    for (size_t i0 = 0; i0 < job->m; i0 += T * R)
        for (size_t j0 = 0; j0 < job->p; j0 += T * R) {
            float patches[T][T][R][R] = {0};
            for (size_t k0 = 0; k0 < job->n; k0 += T)
                for (size_t y = 0; y < T; y++)
                    for (size_t x = 0; x < T; x++)
                        step(job, patches[y][x], i0 + y * R, j0 + x * R, k0);
            // write the patches to C
            for (size_t i = 0; i < smaller(T * R, job->m - i0); i++)
                for (size_t j = 0; j < smaller(T * R, job->p - j0); j++)
                    job->c[(i0 + i) * job->p + j0 + j] =
                        patches[i / R][j / R][i % R][j % R];
        }
}
