// Tangled from chapters/09-elementwise.nw; edit that file.
#include "elementwise/job.h"
#include "harness/gpu.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reference(struct job *job)
{
    size_t m = job->m, n = job->n, bad = SIZE_MAX;
#pragma omp parallel for reduction(min : bad)
    for (size_t j0 = 0; j0 < n; j0 += 16)
        for (size_t i = 0; i < m; i++)
            for (size_t j = j0; j < smaller(j0 + 16, n); j++) {
                __int128 a = job->a[i * n + j], b = job->b[j * m + i];
                job->expected[i * n + j] = (int64_t)(b * b - a * a);
                if (job->expected[i * n + j] != b * b - a * a)
                    bad = smaller(bad, i * n + j);
            }
    if (bad != SIZE_MAX)
        die(BAD_INPUT, "C[%zu][%zu] does not fit in 64 bits", bad / n, bad % n);
}

double job_bytes(const size_t *size, enum device device)
{
    if (size[0] < 2 || size[1] < 2)
        die(BAD_INPUT, "m and n must be at least 2");
    return (device == GPU ? 36 : 32) * (double)size[0] * (double)size[1];
}

struct job *job_allocate(const size_t *size)
{
    size_t count = size[0] * size[1];
    int64_t *a = allocate(4 * count, sizeof *a);
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.m = size[0], .n = size[1], .a = a, .b = a + count};
    job->c = a + 2 * count, job->expected = a + 3 * count;
    return job;
}

struct job *job_ready(struct job *job)
{
    size_t count = job->m * job->n;
    reference(job);
    if (device_in_use(GPU)) {
        job->gpu_a = gpu_allocate(3 * count, sizeof(int64_t));
        job->gpu_b = job->gpu_a + count, job->gpu_c = job->gpu_b + count;
        gpu_upload(job->gpu_a, job->a, 2 * count * sizeof(int64_t));
    }
    return job;
}

struct job *job_create(const size_t *size, uint64_t seed)
{
    struct job *job = job_allocate(size);
#pragma omp parallel for
    for (size_t e = 0; e < 2 * size[0] * size[1]; e++)
        job->a[e] = (int32_t)random_bits(seed, e);
    return job_ready(job);
}

void job_poison(struct job *job, const struct rung *rung)
{
    size_t bytes = job->m * job->n * sizeof(int64_t);
    if (rung->device == GPU)
        gpu_fill(job->gpu_c, 0x7e, bytes);
    else
        memset(job->c, 0x7e, bytes);
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    size_t count = job->m * job->n, wrong = 0, first = SIZE_MAX;
    if (rung->device == GPU)
        gpu_download(job->c, job->gpu_c, count * sizeof(int64_t));
#pragma omp parallel for reduction(+ : wrong) reduction(min : first)
    for (size_t e = 0; e < count; e++)
        if (job->c[e] != job->expected[e])
            wrong++, first = smaller(first, e);
    struct verdict v = {.right = wrong == 0, .error = wrong};
    snprintf(v.why, sizeof v.why, "%zu elements differ, from C[%zu][%zu]",
             wrong, first / job->n, first % job->n);
    return v;
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){24 * (double)job->m * job->n, "B"};
}

void job_destroy(struct job *job)
{
    gpu_free(job->gpu_a);
    free(job->a), free(job);
}
