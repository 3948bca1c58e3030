// Tangled from chapters/18-scheduling.nw; edit that file.
#include "scheduling/job.h"
#include "harness/gpu.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reference(struct job *job)
{
    int left[MOST_CORES] = {0}, core_of[MOST_CORES], clock = 0;
    memset(core_of, -1, sizeof core_of);
    for (int i = 0; i < job->n; i++) {
        int *core = &core_of[job->tasks[i].priority];
        for (int c = 0; *core < 0; c++, job->looks++)
            *core = left[c] == 0 ? c : -1;
        job->used += *core == job->used;
        for (; left[*core] > 0; clock++)
            for (int c = 0, used = job->used; c < used; c++)
                left[c] -= left[c] > 0;
        left[*core] = job->tasks[i].duration;
        job->expected[i] = clock + left[*core];
    }
}

double job_bytes(const size_t *size, enum device device)
{
    (void)device;
    if (size[0] > MOST_CORES)
        die(BAD_INPUT, "M must be at most %d", MOST_CORES);
    return 16 * (double)size[1];
}

struct job *job_allocate(const size_t *size)
{
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.m = (int)size[0],
                        .n = (int)size[1],
                        .tasks = allocate(size[1], sizeof(struct task)),
                        .finish = allocate(size[1], sizeof(int)),
                        .expected = allocate(size[1], sizeof(int))};
    return job;
}

struct job *job_ready(struct job *job)
{
    reference(job);
    if (device_in_use(GPU)) {
        job->gpu_tasks = gpu_allocate(job->n, sizeof(struct task));
        job->gpu_finish = gpu_allocate(job->n, sizeof(int));
        gpu_upload(job->gpu_tasks, job->tasks, job->n * sizeof(struct task));
    }
    return job;
}

struct job *job_create(const size_t *size, uint64_t seed)
{
    struct job *job = job_allocate(size);
    uint32_t longest = only_checking() && job->n < 1000 ? 4 : LONGEST;
    for (int i = 0; i < job->n; i++) {
        uint64_t bits = random_bits(seed, i);
        job->tasks[i] = (struct task){1 + (int)((uint32_t)bits % longest),
                                      (int)((bits >> 32) % job->m)};
    }
    return job_ready(job);
}

void job_poison(struct job *job, const struct rung *rung)
{
    if (rung->device == GPU)
        gpu_fill(job->gpu_finish, 0xff, job->n * sizeof(int));
    else
        memset(job->finish, 0xff, job->n * sizeof(int));
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    struct verdict v = {.notes = {{"used", job->used}, {"looks", job->looks}}};
    if (rung->device == GPU)
        gpu_download(job->finish, job->gpu_finish, job->n * sizeof(int));
    for (int i = 0; i < job->n; i++)
        if (job->finish[i] != job->expected[i] && v.error++ == 0)
            snprintf(v.why, sizeof v.why, "task %d finishes at %d, not %d", i,
                     job->finish[i], job->expected[i]);
    v.right = v.error == 0;
    return v;
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){job->n, "task"};
}

void job_destroy(struct job *job)
{
    gpu_free(job->gpu_tasks), gpu_free(job->gpu_finish);
    free(job->tasks), free(job->finish), free(job->expected), free(job);
}
