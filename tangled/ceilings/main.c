// Tangled from the chapter ceilings; edit that.
#include "ceilings/job.h"
#include "harness/gpu.h"
#include <math.h>
#include <stdio.h>
#define RUNG_LIST "ceilings/rungs.def"
#include "harness/table.h"

static void pin(struct job *job, bool wanted)
{
    if (job->pinned != wanted) {
        gpu_pin(job->x, job->padded * sizeof(float), wanted);
        gpu_pin(job->y, job->padded * sizeof(float), wanted);
    }
    job->pinned = wanted;
}

static void unpin(struct job *job)
{
    pin(job, false);
}

static bool ends_on_gpu(const struct rung *rung)
{
    return rung->device == GPU && rung->kind != DOWN && rung->kind != PIN_DOWN;
}

static void poison(struct job *job, const struct rung *rung)
{
    pin(job, rung->kind == PIN_UP || rung->kind == PIN_DOWN);
    if (rung->kind == FLOPS || rung->kind == INT_OPS)
        job->done = 0;
    else if (rung->kind == LAUNCH)
        gpu_fill(job->gpu_y, 0, sizeof(float));
    else if (ends_on_gpu(rung))
        gpu_fill(job->gpu_y, NAN_BYTE, job->n * sizeof(float));
    else
        fill_nan(job->y, job->n);
}

static struct work work(const struct job *job, const struct rung *rung)
{
    double n = (double)job->n;
    double madds = n * (rung->device == GPU ? GPU_MADDS : CPU_MADDS);
    switch (rung->kind) {
    case COPY: return (struct work){2 * n * sizeof(float), "B"};
    case MIX: return (struct work){2 * n * knob("madds"), "flop"};
    case FLOPS: return (struct work){2 * madds, "flop"};
    case INT_OPS: return (struct work){2 * madds, "op"};
    case LAUNCH: return (struct work){LAUNCHES, "launch"};
    default: return (struct work){n * sizeof(float), "B"};
    }
}

static struct verdict at_least(double done, double wanted)
{
    struct verdict v = {.right = done >= wanted};
    snprintf(v.why, sizeof v.why, "it did %.0f steps of %.0f", done, wanted);
    return v;
}

static struct verdict compare(const struct job *job, double k, double a)
{
    double power = pow(a, k), added = a == 1 ? k : (power - 1) / (a - 1);
    size_t wrong = 0;
    double bound = k * 0x1p-24 * (k + 1), worst = 0;
#pragma omp parallel for reduction(+ : wrong) reduction(max : worst)
    for (size_t i = 0; i < job->n; i++) {
        double error = fabs(job->y[i] - (power * job->x[i] + added));
        wrong += !(error <= bound);
        worst = error > worst ? error : worst;
    }
    struct verdict v = {.right = wrong == 0, .error = worst};
    snprintf(v.why, sizeof v.why, "%zu elements differ", wrong);
    return v;
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    if (rung->kind == FLOPS || rung->kind == INT_OPS) {
#if HAVE_cuda
        if (rung->device == GPU)
            job->done = gpu_multiply_adds_done();
#endif
        return at_least(2 * job->done, work(job, rung).amount);
    }
    size_t count = rung->kind == LAUNCH ? 1 : job->n;
    if (ends_on_gpu(rung))
        gpu_download(job->y, job->gpu_y, count * sizeof(float));
    if (rung->kind == LAUNCH)
        return at_least(job->y[0], LAUNCHES);
    return compare(job, rung->kind == MIX ? knob("madds") : 0,
                   rung->device == GPU ? gpu_factor() : 1);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "ceilings",
        .about = "Measures this machine's limits, on arrays of n floats.",
        .dimensions = "n",
        .largest = (size_t)1 << 33,
        .usual = {"67108864", "67108864"},
        .small = "1,3,191,1031",
        .large = "2147483659",
        .rungs = rungs,
        .layout = job_layout,
        .poison = poison,
        .check = check,
        .work = work,
        .destroy = unpin,
    };
    return harness_main(&problem, argc, argv);
}
