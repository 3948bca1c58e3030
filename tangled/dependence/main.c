// Tangled from chapters/02-dependence.nw; edit that file.
#include "dependence/bits.h"
#include "dependence/job.h"
#include <math.h>
#include <stdlib.h>
#define RUNG_LIST "dependence/rungs.def"
#include "harness/table.h"

static double bytes(const size_t *size, enum device device)
{
    (void)device;
    return sizeof(float) * 8 * ((double)size[0] + 2) * ((double)size[1] + 1);
}

static struct job *create(const size_t *size, uint64_t seed)
{
    size_t n = size[0], m = size[1], count = 2 * m + (2 * n + 1) * (m + 1);
    struct job *job = allocate(1, sizeof *job);
    float *all = allocate(3 * count + n * 2 * m, sizeof *all);
    *job = (struct job){n,
                        m,
                        count,
                        all,
                        all + 2 * m,
                        all + 2 * m + (n + 1) * (m + 1),
                        all + 3 * count,
                        all + count,
                        all + 2 * count};
    fill_signed(all, count, seed);
    for (size_t e = 0; e < count; e++)
        job->before[e] = all[e] *= 0x1p-100F;
    cpu_original(job);
    bool finite = true;
    for (size_t e = 0; e < count; e++)
        finite &= isfinite(job->expected[e] = all[e]) != 0;
    if (!finite)
        fputs("note: the products overflow, so the check is weaker\n", stderr);
    return job;
}

static void poison(struct job *job, const struct rung *rung)
{
    (void)rung;
    memcpy(job->a, job->before, job->count * sizeof(float));
    fill_nan(job->expanded, job->n * 2 * job->m);
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    (void)rung;
    return same_bits(job->a, job->expected, job->count);
}

static struct work work(const struct job *job, const struct rung *rung)
{
    (void)rung; // each statement's instance counts as one operation
    return (struct work){4 * (double)job->n * (double)job->m, "op"};
}

static void destroy(struct job *job)
{
    free(job->a);
    free(job);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "dependence",
        .about = "One loop nest, at each stage of being made parallel.",
        .dimensions = "N M",
        .largest = INT32_MAX,
        .usual = {"100000x8", "100000x8"},
        .small = "1x1,2x3,7x5,35x19,1031x2",
        .large = "50000000x2,2x25",
        .rungs = rungs,
        .bytes = bytes,
        .create = create,
        .poison = poison,
        .check = check,
        .work = work,
        .destroy = destroy,
    };
    return harness_main(&problem, argc, argv);
}
