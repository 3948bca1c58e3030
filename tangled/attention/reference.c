// Tangled from the chapter attention; edit that.
#include "attention/job.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *kind_of_scores;

static size_t known_row(const struct job *job, size_t which)
{
    return which ? which * (job->whole.m - 1) / (job->known - 1) : 0;
}

static void reference_row(double *r, const double *q, const struct attention *a)
{
    long double *s = allocate(a->n + a->dv, sizeof *s), *sums = s + a->n;
    long double row_max = -INFINITY, sum = 0;
    for (size_t j = 0; j < a->n; j++) {
        long double dot = 0;
        for (size_t t = 0; t < a->dk; t++)
            dot += (long double)q[t] * a->k[j * a->dk + t];
        row_max = fmaxl(row_max, s[j] = dot / sqrtl(a->dk));
    }
    memset(sums, 0, a->dv * sizeof *sums);
    for (size_t j = 0; j < a->n; j++) {
        long double weight = expl(s[j] - row_max);
        sum += weight;
        for (size_t d = 0; d < a->dv; d++)
            sums[d] += weight * a->v[j * a->dv + d];
    }
    for (size_t d = 0; d < a->dv; d++)
        r[d] = (double)(sums[d] / sum);
    free(s);
}

static void fill(double *x, size_t count, double range, uint64_t seed)
{
#pragma omp parallel for if (count > 65536)
    for (size_t e = 0; e < count; e++)
        x[e] = range * ((double)(random_bits(seed, e) >> 11) * 0x1p-52 - 1);
}

void generate(struct job *job, uint64_t seed)
{
    const struct attention *a = &job->whole;
    fill(a->q, a->m * a->dk, 3, 3 * seed);
    fill(a->k, a->n * a->dk, 3, 3 * seed + 1);
    fill(a->v, a->n * a->dv, job->largest_value = 1, 3 * seed + 2);
    if (kind_of_scores ? strcmp(kind_of_scores, "huge") == 0 : only_checking())
        for (size_t i = 0; i < a->m; i += 3)
            for (size_t t = 0; t < a->dk; t++)
                a->q[i * a->dk + t] *= 200;
#pragma omp parallel for if (job->known * a->n > 65536)
    for (size_t which = 0; which < job->known; which++)
        reference_row(job->expected + which * a->dv,
                      a->q + known_row(job, which) * a->dk, a);
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    (void)rung;
    const struct attention *a = &job->whole;
    double unit = fmax(1, job->largest_value);
    struct verdict v = {.right = true};
    for (size_t i = 0, which = 0; i < a->m && team_rank() == 0; i++) {
        bool known = i == known_row(job, which);
        for (size_t d = 0; d < a->dv; d++) {
            double got = a->r[i * a->dv + d];
            double due = known ? job->expected[which * a->dv + d]
                               : fmax(-unit, fmin(got, unit));
            double error = fabs(got - due) / unit;
            if (!(error <= 1e-9) && v.right) {
                snprintf(v.why, sizeof v.why, "R[%zu][%zu] is %.12g, not %.12g",
                         i, d, got, due);
                v.right = false;
            }
            v.error = fmax(v.error, error);
        }
        which += known;
    }
    return v;
}
