// Tangled from the chapter sparse; edit that.
#include "harness/bound.h"
#include "sparse/job.h"
#include <float.h>
#include <stdio.h>

static struct expected row_times(const struct job *job, size_t i, const void *x)
{
    const struct matrix *a = &job->formats[CPU][CSR];
    long double sum = 0, magnitudes = 0, squares = 0;
    for (int32_t k = a->start[i]; k < a->start[i + 1]; k++) {
        long double term = (long double)number_in(job, a->value, k) *
                           number_in(job, x, a->column[k]);
        sum += term, squares += term * term;
        magnitudes += isfinite(term) ? fabsl(term) : 0;
    }
    double terms = a->start[i + 1] - a->start[i] + 1;
    double bound = job->from_files ? 0x1p-24 * terms * (double)magnitudes
                                   : sum_bound(terms, sum, magnitudes, squares);
    return (struct expected){
        sum, job->doubles ? 0x1p-29 * bound + terms * DBL_TRUE_MIN : bound};
}

void find_expected(struct job *job)
{
    job->expected = allocate(job->pattern.rows, sizeof *job->expected);
#pragma omp parallel for schedule(dynamic, 4096)
    for (size_t i = 0; i < job->pattern.rows; i++)
        job->expected[i] = row_times(job, i, job->x);
}

struct verdict check_product(const struct job *job)
{
    const struct pattern *p = &job->pattern;
    size_t wrong = 0, first = SIZE_MAX, longest = 0;
    double worst = 0;
#pragma omp parallel for reduction(+ : wrong) reduction(min : first) \
    reduction(max : worst, longest)
    for (size_t i = 0; i < p->rows; i++) {
        struct expected due = job->expected[i];
        double got = number_in(job, job->y, i), error = fabsl(got - due.sum);
        size_t length = p->start[i + 1] - p->start[i];
        longest = length > longest ? length : longest;
        worst = error > worst ? error : worst;
        if (!(error <= due.bound || got == due.sum || isinf(due.bound) ||
              (isnan(got) && isnan(due.sum))))
            wrong++, first = smaller(first, i);
    }
    struct verdict v = {wrong == 0, worst,
                        .notes = {{"rows", (double)p->rows},
                                  {"entries", (double)p->entries},
                                  {"longest", (double)longest}}};
    if (wrong)
        snprintf(v.why, sizeof v.why, "y[%zu] is %.17g, not %.17Lg (%zu wrong)",
                 first, number_in(job, job->y, first), job->expected[first].sum,
                 wrong);
    return v;
}

struct verdict check_solution(const struct job *job)
{
    const double *b = job->x;
    double r_dot_r = 0, b_dot_b = 0;
#pragma omp parallel for reduction(+ : r_dot_r, b_dot_b)
    for (size_t i = 0; i < job->pattern.rows; i++) {
        double r = (double)(b[i] - row_times(job, i, job->y).sum);
        r_dot_r += r * r, b_dot_b += b[i] * b[i];
    }
    double residual = sqrt(r_dot_r / b_dot_b);
    struct verdict v = {residual <= 2 * TOLERANCE, residual,
                        .notes = {{"rows", (double)job->pattern.rows},
                                  {"iterations", job->iterations}}};
    snprintf(v.why, sizeof v.why, "the residual is %g of b", residual);
    return v;
}
