// Tangled from the chapter sgemm; edit that.
#include "harness/vectors.h"
#include "sgemm/rungs.h"

// A check asks for more than a timed run does: a scale, and rows with gaps.
static void multiply_in_two(struct product g, struct blocks size)
{
    struct product left = g, right = g;
    left.N = g.N / 2, left.alpha = -1;
    right.N -= left.N, right.b += left.N, right.c += left.N;
    require_success(pp_multiply_packed(&left, size, chosen_vectors()));
    require_success(pp_multiply_packed(&right, size, chosen_vectors()));
    for (size_t i = 0; i < g.M; i++)
        for (size_t j = 0; j < left.N; j++)
            g.c[i * g.ldc + j] *= -1;
}

static void multiply_in(struct job *job, struct blocks size)
{
    struct product g = product_of(job, CPU);
    note_chosen_vectors();
    if (only_checking())
        multiply_in_two(g, size);
    else
        require_success(pp_multiply_packed(&g, size, chosen_vectors()));
}

static bool widest_are_chosen(void)
{
    return chosen_vectors() == pp_widest_vectors();
}

static void call_library(struct job *job)
{
    size_t M = job->M, K = job->K, N = job->N;
    note_chosen_vectors();
    require_success(pp_sgemm_cpu(false, false, M, N, K, 1, job->a, K, job->b, N,
                                 0, job->c, N));
}

void cpu_registers(struct job *job)
{
    struct product g = product_of(job, CPU);
    note_chosen_vectors();
    pp_products(chosen_vectors())->in_place(&g);
}

void cpu_packed(struct job *job)
{
    multiply_in(job, (struct blocks){1, job->K, job->N});
}

void cpu_cached(struct job *job)
{
    struct blocks size = {BLOCK_ROWS, knob("terms"), knob("columns")};
    bool usual = size.terms == BLOCK_TERMS && size.columns == BLOCK_COLUMNS;
    if (usual && !is_thin(job->M, job->N) && widest_are_chosen())
        call_library(job);
    else
        multiply_in(job, size);
}

void cpu_apart(struct job *job)
{
    struct product g = product_of(job, CPU);
    note_chosen_vectors();
    if (is_thin(job->M, job->N) && widest_are_chosen())
        call_library(job);
    else
        require_success(pp_multiply_apart(&g, chosen_vectors()));
}
