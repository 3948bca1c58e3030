// Tangled from chapters/15-sgemm.nw; edit that file.
#include "harness/vectors.h"
#include "sgemm/rungs.h"

static void multiply_in(struct job *job, struct blocks size)
{
    struct product g = product_of(job, CPU);
    note_chosen_vectors();
    require_success(pp_multiply_packed(&g, size, chosen_vectors()));
}

void cpu_registers(struct job *job)
{
    struct product g = product_of(job, CPU);
    note_chosen_vectors();
    pp_products(chosen_vectors())->in_place(&g);
}

void cpu_packed(struct job *job)
{
    multiply_in(job, (struct blocks){1, job->n, job->p});
}

void cpu_cached(struct job *job)
{
    struct blocks size = {BLOCK_ROWS, knob("terms"), knob("columns")};
    size_t m = job->m, n = job->n, p = job->p;
    note_chosen_vectors();
    if (size.terms != BLOCK_TERMS || size.columns != BLOCK_COLUMNS ||
        chosen_vectors() != pp_widest_vectors())
        multiply_in(job, size);
    else
        require_success(pp_sgemm_cpu(false, false, m, p, n, 1, job->a, n,
                                     job->b, p, 0, job->c, p));
}
