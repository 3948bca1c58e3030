// Tangled from chapters/14-matrix-chain.nw; edit that file.
#include "matrix-chain/job.h"
#include "harness/gpu.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reference(struct job *job)
{
    size_t p = job->p, q = job->q, r = job->r, s = job->s;
    struct matrices m = job->host;
#pragma omp parallel for
    for (size_t j = 0; j < s; j++) {
        int64_t middle[LARGEST] = {0}, x[LARGEST] = {0};
        for (size_t k = 0; k < q; k++) {
            for (size_t l = 0; l < r; l++)
                middle[k] += (int64_t)m.c[k * r + l] * m.d[j * r + l];
            for (size_t i = 0; i < p; i++)
                x[i] += m.b[k * p + i] * middle[k];
        }
        for (size_t i = 0; i < p; i++) {
            for (size_t k = 0; k < q; k++)
                x[i] += m.a[i * q + k] * middle[k];
            job->expected[i * s + j] = x[i];
        }
    }
}

void generate_entries(struct job *job, enum entries kind, uint64_t seed)
{
    const size_t length[] = {job->p, job->q, job->r, job->s};
    const int axes[4][2] = {{0, 1}, {1, 0}, {1, 2}, {3, 2}};
    int *entry = job->host.a;
    for (int matrix = 0; matrix < 4; matrix++) {
        size_t down = axes[matrix][0], across = axes[matrix][1];
        for (size_t i = 0; i < length[down]; i++)
            for (size_t j = 0; j < length[across]; j++, entry++) {
                uint64_t bits = random_bits(seed, entry - job->host.a);
                uint64_t sign = random_bits(~seed, 4 * i + down) ^
                                random_bits(~seed, 4 * j + across);
                int any = (int)(bits % (2 * MOST + 1)) - MOST;
                int size = kind == EXTREME ? MOST : abs(any);
                *entry = kind == RANDOM ? any : sign & 1 ? -size : size;
            }
    }
}

double job_bytes(const size_t *size, enum device device)
{
    if (size[0] < 2 || size[1] < 2 || size[2] < 2 || size[3] < 2)
        die(BAD_INPUT, "p, q, r and s must be at least 2");
    return (device == GPU ? 68.0 : 28.0) * LARGEST * LARGEST; // at most
}

static struct matrices lay_out(const struct job *job,
                               void *(*get)(size_t, size_t))
{
    size_t p = job->p, q = job->q, r = job->r, s = job->s;
    struct matrices m = {.x =
                             get(p * s + 2 * p * q + (q + s) * r, sizeof(int))};
    m.a = m.x + p * s, m.b = m.a + p * q, m.c = m.b + q * p;
    m.d = m.c + q * r, m.end = m.d + s * r;
    return m;
}

struct job *job_allocate(const size_t *size)
{
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.p = size[0], .q = size[1], .r = size[2], .s = size[3]};
    job->host = lay_out(job, allocate);
    job->expected = allocate(job->p * job->s, sizeof(int64_t));
    return job;
}

struct job *job_ready(struct job *job)
{
    reference(job);
    if (device_in_use(GPU)) {
        job->gpu = lay_out(job, gpu_allocate);
        upload_inputs(job);
    }
    return job;
}

void upload_inputs(struct job *job)
{
    size_t count = job->host.end - job->host.a;
    gpu_upload(job->gpu.a, job->host.a, count * sizeof(int));
}

void download_answer(struct job *job)
{
    gpu_download(job->host.x, job->gpu.x, job->p * job->s * sizeof(int));
}

void job_poison(struct job *job, const struct rung *rung)
{
    memset(job->host.x, 0x7f, job->p * job->s * sizeof(int));
    if (rung->device == GPU)
        gpu_fill(job->gpu.x, 0x7f, job->p * job->s * sizeof(int));
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    struct verdict v = {.notes = {{"greatest", 0}}};
    if (rung->device == GPU)
        download_answer(job);
    for (size_t e = 0; e < job->p * job->s; e++) {
        int x = job->host.x[e];
        if (x != job->expected[e] && v.error++ == 0)
            snprintf(v.why, sizeof v.why, "X[%zu][%zu] is %d, not %jd",
                     e / job->s, e % job->s, x, (intmax_t)job->expected[e]);
        if (llabs(x) > v.notes[0].value)
            v.notes[0].value = llabs(x);
    }
    v.right = v.error == 0;
    return v;
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){2.0 * job->p * job->r * (job->q + job->s), "op"};
}

void job_destroy(struct job *job)
{
    gpu_free(job->gpu.x);
    free(job->host.x), free(job->expected), free(job);
}
