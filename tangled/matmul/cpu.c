// Tangled from the chapter matmul; edit that.
#include "matmul/product.h"
#include <string.h>

static void multiply_row(const struct job *job, size_t i)
{
    const float *a = job->a, *b = job->b;
    size_t n = job->n, p = job->p;
    for (size_t j = 0; j < p; j++) {
        float sum = 0;
        for (size_t k = 0; k < n; k++)
            sum += a[i * n + k] * b[k * p + j];
        job->c[i * p + j] = sum;
    }
}

void cpu_naive(struct job *job)
{
    for (size_t i = 0; i < job->m; i++)
        multiply_row(job, i);
}

void cpu_blocked(struct job *job)
{
    size_t m = job->m, n = job->n, p = job->p, s = knob("block");
    memset(job->c, 0, m * p * sizeof(float));
    for (size_t i0 = 0; i0 < m; i0 += s)
        for (size_t k0 = 0; k0 < n; k0 += s)
            for (size_t j0 = 0; j0 < p; j0 += s) {
                // add the product of two blocks to a block of C
                size_t width = smaller(s, p - j0);
                for (size_t i = i0; i < smaller(i0 + s, m); i++)
                    for (size_t k = k0; k < smaller(k0 + s, n); k++) {
                        float a = job->a[i * n + k];
                        const float *restrict b = job->b + k * p + j0;
                        float *restrict c = job->c + i * p + j0;
                        for (size_t j = 0; j < width; j++)
                            c[j] += a * b[j];
                    }
            }
}

void cpu_parallel(struct job *job)
{
#pragma omp parallel for
    for (size_t i = 0; i < job->m; i++)
        multiply_row(job, i);
}
