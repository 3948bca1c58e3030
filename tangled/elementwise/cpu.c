// Tangled from the chapter elementwise; edit that.
#include "elementwise/job.h"

static void fill(struct job *job, size_t i0, size_t j0, size_t tile)
{
    const int64_t *a = job->a, *b = job->b;
    int64_t *c = job->c;
    size_t m = job->m, n = job->n;
    for (size_t i = i0; i < smaller(i0 + tile, m); i++)
        for (size_t j = j0; j < smaller(j0 + tile, n); j++)
            // compute element i, j
            c[i * n + j] = formula(a[i * n + j], b[j * m + i]);
}

void cpu_serial(struct job *job)
{
    fill(job, 0, 0, LARGEST);
}

void cpu_tiled(struct job *job)
{
#pragma omp parallel for collapse(2)
    for (size_t i0 = 0; i0 < job->m; i0 += 32)
        for (size_t j0 = 0; j0 < job->n; j0 += 32)
            fill(job, i0, j0, 32);
}
