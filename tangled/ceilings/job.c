// Tangled from chapters/01-ceilings.nw; edit that file.
#include "ceilings/job.h"
#include "harness/gpu.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double job_bytes(const size_t *size, enum device device)
{
    (void)device; // both hold x and y
    return 2.0 * sizeof(float) * (double)size[0];
}

struct job *job_create(const size_t *size, uint64_t seed)
{
    size_t group = (size_t)CHAINS * VECTOR_BYTES;
    size_t bytes = tiles_in(size[0] * sizeof(float), group) * group;
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.n = size[0], .bytes = bytes};
    job->x = allocate(bytes, 1);
    job->y = allocate(bytes, 1);
    fill_signed(job->x, bytes / sizeof(float), seed);
    if (device_in_use(GPU)) {
        job->gpu_x = gpu_allocate(bytes, 1);
        job->gpu_y = gpu_allocate(bytes, 1);
        gpu_upload(job->gpu_x, job->x, bytes);
    }
    return job;
}

static void pin(struct job *job, bool wanted)
{
    if (job->pinned != wanted) {
        gpu_pin(job->x, job->bytes, wanted);
        gpu_pin(job->y, job->bytes, wanted);
    }
    job->pinned = wanted;
}

void job_destroy(struct job *job)
{
    pin(job, false);
    gpu_free(job->gpu_x);
    gpu_free(job->gpu_y);
    free(job->x);
    free(job->y);
    free(job);
}

static bool ends_on_gpu(const struct rung *rung)
{
    return rung->device == GPU && rung->kind != DOWN && rung->kind != PIN_DOWN;
}

void job_poison(struct job *job, const struct rung *rung)
{
    pin(job, rung->kind == PIN_UP || rung->kind == PIN_DOWN);
    if (rung->kind == FLOPS || rung->kind == INT_OPS)
        job->done = 0;
    else if (rung->kind == LAUNCH)
        gpu_fill(job->gpu_y, 0, sizeof(float));
    else if (ends_on_gpu(rung))
        gpu_fill(job->gpu_y, NAN_BYTE, job->bytes);
    else
        fill_nan(job->y, job->n);
}

struct work job_work(const struct job *job, const struct rung *rung)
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

static struct verdict compare(const struct job *job, double k)
{
    size_t wrong = 0;
    double bound = k * 0x1p-24 * (k + 1), worst = 0;
#pragma omp parallel for reduction(+ : wrong) reduction(max : worst)
    for (size_t i = 0; i < job->n; i++) {
        double error = fabs(job->y[i] - (job->x[i] + k));
        wrong += !(error <= bound);
        worst = error > worst ? error : worst;
    }
    struct verdict v = {.right = wrong == 0, .error = worst};
    snprintf(v.why, sizeof v.why, "%zu elements differ", wrong);
    return v;
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    if (rung->kind == FLOPS || rung->kind == INT_OPS) {
#if HAVE_cuda
        if (rung->device == GPU)
            job->done = gpu_multiply_adds_done();
#endif
        return at_least(2 * job->done, job_work(job, rung).amount);
    }
    size_t count = rung->kind == LAUNCH ? 1 : job->n;
    if (ends_on_gpu(rung))
        gpu_download(job->y, job->gpu_y, count * sizeof(float));
    if (rung->kind == LAUNCH)
        return at_least(job->y[0], LAUNCHES);
    return compare(job, rung->kind == MIX ? knob("madds") : 0);
}
