// Tangled from the chapter probes; edit that.
#include "harness/gpu.h"
#include "probes/job.h"
#include <stdlib.h>
#define RUNG_LIST "probes/rungs.def"
#include "harness/table.h"

static double bytes(const size_t *size, enum device device)
{
    (void)device;
    return sizeof(float) * 32.0 * (MOST_STRIDE + 4) * (double)size[0];
}

static struct job *create(const size_t *size, uint64_t seed)
{
    size_t in = size[0] * 32 * MOST_STRIDE, out = size[0] * 32 * 4;
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.warps = size[0]};
    job->x = allocate(in, sizeof(float));
    job->y = allocate(out, sizeof(float));
    job->gpu_x = gpu_allocate(in, sizeof(float));
    job->gpu_y = gpu_allocate(out, sizeof(float));
    fill_signed(job->x, in, seed);
    gpu_upload(job->gpu_x, job->x, in * sizeof(float));
    return job;
}

static void destroy(struct job *job)
{
    gpu_free(job->gpu_x);
    gpu_free(job->gpu_y);
    free(job->x);
    free(job->y);
    free(job);
}

static void poison(struct job *job, const struct rung *rung)
{
    (void)rung;
    job->pattern = (struct pattern){.stride = 1, .width = 1};
    gpu_fill(job->gpu_y, NAN_BYTE, job->warps * 32 * 4 * sizeof(float));
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    (void)rung;
    struct pattern p = job->pattern;
    size_t count = job->warps * 32 * p.width, wrong = 0;
    gpu_download(job->y, job->gpu_y, count * sizeof(float));
    for (size_t e = 0; e < count; e++) {
        size_t i = e / p.width, t = i % 32;
        size_t source = p.group ? i - t + (31 - t) / p.group : i * p.stride;
        wrong +=
            !(job->y[e] == job->x[p.shift + source * p.width + e % p.width]);
    }
    return (struct verdict){.right = wrong == 0, .error = (double)wrong};
}

static struct work work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){32.0 * (double)job->warps, "element"};
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "probes",
        .about = "Patterns of access to the GPU's memory, for counting.",
        .dimensions = "warps",
        .largest = INT32_MAX,
        .usual = {"65536", "65536"},
        .small = "1,3",
        .large = "1100000",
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
