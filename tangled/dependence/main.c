// Tangled from the chapter dependence; edit that.
#include "dependence/job.h"
#include "harness/bits.h"
#include <math.h>
#define RUNG_LIST "dependence/rungs.def"
#include "harness/table.h"

static void generate(struct job *job, uint64_t seed)
{
    size_t count = job->count;
    float *all = job->a;
    job->b = all + 2 * job->m, job->c = job->b + (job->n + 1) * (job->m + 1);
    fill_signed(all, count, seed);
    for (size_t e = 0; e < count; e++)
        job->before[e] = all[e] *= 0x1p-100F;
    cpu_original(job);
    bool finite = true;
    for (size_t e = 0; e < count; e++)
        finite &= isfinite(job->expected[e] = all[e]) != 0;
    if (!finite)
        fputs("note: the products overflow, so the check is weaker\n", stderr);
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
        .layout = job_layout,
        .generate = generate,
        .poison = poison,
        .check = check,
    };
    return harness_main(&problem, argc, argv);
}
