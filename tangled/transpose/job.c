// Tangled from chapters/08-transpose.nw; edit that file.
#include "transpose/job.h"
#include "harness/gpu.h"
#include <stdio.h>
#include <stdlib.h>

static struct element input_at(const struct job *job, size_t i, size_t j)
{
    uint64_t bits = random_bits(job->seed, i * job->n + j);
    return (struct element){1e6F * ((float)(bits >> 40) * 0x1p-23F - 1),
                            1e6F * ((float)(bits & 0xffffff) * 0x1p-23F - 1)};
}

double job_bytes(const size_t *size, enum device device)
{
    (void)device; // both hold both matrices
    return 16 * (double)size[0] * (double)size[0];
}

struct job *job_create(const size_t *size, uint64_t seed)
{
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.n = size[0], .seed = seed};
    size_t n = job->n, bytes = matrix_bytes(job);
    job->in = allocate(bytes, 1), job->out = allocate(bytes, 1);
#pragma omp parallel for
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            job->in[i * n + j] = input_at(job, i, j);
    if (device_in_use(GPU)) {
        job->gpu_out = gpu_allocate(bytes, 1);
        gpu_upload(job->gpu_in = gpu_allocate(bytes, 1), job->in, bytes);
    }
    return job;
}

void job_poison(struct job *job, const struct rung *rung)
{
    if (rung->device == GPU)
        gpu_fill(job->gpu_out, NAN_BYTE, matrix_bytes(job));
    else
        fill_nan((float *)job->out, 2 * job->n * job->n);
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){2 * (double)matrix_bytes(job), "B"};
}

void job_destroy(struct job *job)
{
    gpu_free(job->gpu_in), gpu_free(job->gpu_out);
    free(job->in), free(job->out), free(job);
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    size_t n = job->n, bad = SIZE_MAX;
    if (rung->device == GPU)
        gpu_download(job->out, job->gpu_out, matrix_bytes(job));
#pragma omp parallel for reduction(min : bad)
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            struct element z = job->out[i * n + j], due = input_at(job, j, i);
            if (!(z.re == due.re && z.im == -due.im))
                bad = smaller(bad, i * n + j);
        }
    struct verdict v = {.right = bad == SIZE_MAX, .error = bad != SIZE_MAX};
    if (!v.right) {
        struct element z = job->out[bad], due = input_at(job, bad % n, bad / n);
        snprintf(v.why, sizeof v.why, "out[%zu][%zu] is %g%+gi, not %g%+gi",
                 bad / n, bad % n, z.re, z.im, due.re, -due.im);
    }
    return v;
}
