#include "harness/gpu.h"
#include "kernels/job.h"
#define RUNG_LIST "kernels/rungs.def"
#include "harness/table.h"

static double bytes(const size_t *size, enum device device)
{
    (void)size, (void)device;
    return 0;
}

static struct job *create(const size_t *size, uint64_t seed)
{
    static struct job job;
    int x[COUNT];
    (void)size, (void)seed;
    for (int i = 0; i < COUNT; i++)
        x[i] = i;
    job.x = gpu_allocate(COUNT, sizeof(int));
    job.y = gpu_allocate(COUNT, sizeof(int));
    gpu_upload(job.x, x, sizeof x);
    return &job;
}

static void poison(struct job *job, const struct rung *rung)
{
    (void)rung;
    job->expected = NULL;
    gpu_fill(job->y, 0, COUNT * sizeof(int));
}

// A rung that expects nothing passes: only the simulator can catch it.
static struct verdict check(struct job *job, const struct rung *rung)
{
    int y[COUNT], wrong = 0;
    (void)rung;
    gpu_download(y, job->y, sizeof y);
    for (int i = 0; job->expected && i < COUNT; i++)
        wrong += y[i] != job->expected(i);
    return (struct verdict){.right = !wrong, .error = wrong};
}

static struct work work(const struct job *job, const struct rung *rung)
{
    (void)job, (void)rung;
    return (struct work){1, "launch"};
}

static void destroy(struct job *job)
{
    gpu_free(job->x);
    gpu_free(job->y);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "kernels",
        .about = "Kernels that test the simulator.",
        .dimensions = "unused",
        .largest = 1,
        .usual = {"1", "1"},
        .small = "1",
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
