// Tangled from the chapter histogram; edit that.
#include "harness/bound.h"
#include "histogram/job.h"
#include "parperf/histogram/histogram.h"
#include <omp.h>
#include <stdio.h>
#define RUNG_LIST "histogram/rungs.def"
#include "harness/table.h"

static const char *indices;

static uint32_t draw_index(char pattern, uint32_t bins, uint64_t bits)
{
    double x = (double)(bits >> 11) * 0x1p-53;
    uint32_t uniform = (uint32_t)(x * bins), sixteenth = bits % 16;
    if (pattern == 's')
        return (uint32_t)(pow(x, 8) * bins);
    if (pattern == 'u' || sixteenth > 10)
        return uniform;
    if (sixteenth < 2)
        return sixteenth ? bins + uniform % 2 : UINT32_MAX - uniform % 2;
    return bins - 1 - uniform % 3;
}

static void generate(struct job *job, uint64_t seed)
{
    char pattern = indices ? *indices : only_checking() ? 'a' : 'u';
    fill_signed(job->val, job->n, ~seed);
#pragma omp parallel for
    for (size_t i = 0; i < job->n; i++)
        job->ind[i] = draw_index(pattern, job->bins, random_bits(seed, i));
}

static void reference(struct job *job)
{
#pragma omp parallel
    {
        size_t share = tiles_in(job->bins, omp_get_num_threads());
        size_t first = smaller(share * omp_get_thread_num(), job->bins);
        size_t count = smaller(share, job->bins - first);
        for (size_t i = 0; i < job->n; i++)
            if (job->ind[i] - first < count) {
                struct bin *bin = &job->reference[job->ind[i]];
                double v = job->val[i];
                bin->terms += 1, bin->sum += v;
                bin->magnitudes += fabs(v), bin->squares += v * v;
            }
    }
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    (void)rung;
    size_t wrong = 0;
    double worst = 0;
#pragma omp parallel for reduction(+ : wrong) reduction(max : worst)
    for (size_t h = 0; h < job->bins; h++) {
        struct bin b = job->reference[h];
        double error = fabs(job->hist[h] - b.sum);
        wrong += !(error <= sum_bound(b.terms, b.sum, b.magnitudes, b.squares));
        worst = error > worst * b.magnitudes ? error / b.magnitudes : worst;
    }
    struct verdict v = {.right = wrong == 0, .error = worst};
    snprintf(v.why, sizeof v.why, "%zu bins are out of bounds", wrong);
    return v;
}

static const char *declines(const struct rung *rung, const size_t *size)
{
    bool fits = 3 * size[1] / 7 - 10 <= PRIVATE_BINS;
    return rung->kind != PRIVATE_TABLES || fits ? NULL : "";
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "histogram",
        .about = "Adds N values into 3L/7 - 10 bins. L is the size of the last "
                 "cache in bytes;\nleave it out to use each device's own.",
        .dimensions = "N L",
        .largest = (size_t)1 << 38,
        .usual = {"536870912", "536870912"},
        .last_dimension = cache_bytes,
        .small = "1x96,35x1000,1031x100003,25013x7919",
        .large = "2147483659x1000003,10000019x400000009",
        .extras = {{"indices", "uniform, skewed or awkward", &indices,
                    "uniform,skewed,awkward"}},
        .rungs = rungs,
        .layout = job_layout,
        .generate = generate,
        .reference = reference,
        .check = check,
        .declines = declines,
    };
    return harness_main(&problem, argc, argv);
}
