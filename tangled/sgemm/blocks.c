// Tangled from chapters/15-sgemm.nw; edit that file.
#include "sgemm/blocks.h"

void multiply_fringe(const struct job *job, size_t i0, size_t rows, size_t j0,
                     size_t columns)
{
    size_t n = job->n, p = job->p, end = smaller(j0 + columns, p);
    for (size_t i = i0; i < smaller(i0 + rows, job->m); i++) {
        float *restrict c = job->c + i * p;
        for (size_t j = j0; j < end; j++)
            c[j] = 0;
        for (size_t k = 0; k < n; k++)
            for (size_t j = j0; j < end; j++)
                c[j] += job->a[i * n + k] * job->b[k * p + j];
    }
}

static const struct products *best_products(void)
{
    note_vectors();
#ifdef __x86_64__
    if (best_vectors() != PORTABLE)
        return best_vectors() == AVX512 ? &avx512_products : &avx2_products;
#endif
    return &portable_products;
}

void cpu_registers(struct job *job)
{
    best_products()->in_place(job);
}

void cpu_packed(struct job *job)
{
    best_products()->packed(job, (struct blocks){1, job->n, job->p});
}

void cpu_cached(struct job *job)
{
    struct blocks size = {96, knob("terms"), knob("columns")};
    best_products()->packed(job, size);
}
