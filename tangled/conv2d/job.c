// Tangled from chapters/12-conv2d.nw; edit that file.
#include "conv2d/job.h"
#include "harness/gpu.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double job_bytes(const size_t *size, enum device device)
{
    double w = size[0], k = size[1], host = w * w + (w + k) * (w + k);
    if (size[1] % 2 == 0)
        die(BAD_INPUT, "the filter's side must be odd, not %zu", size[1]);
    return 4 * (2 * w * w + k * k + (device == CPU ? host : 0));
}

struct job *job_allocate(const size_t *size)
{
    size_t w = size[0], k = size[1];
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.w = w,
                        .k = k,
                        .m = allocate(w * w, 4),
                        .filter = allocate(k * k, 4),
                        .c = allocate(w * w, 4),
                        .expected = allocate(w * w, 4),
                        .padded = allocate((w + k - 1) * (w + k - 1), 4)};
    return job;
}

void job_destroy(struct job *job)
{
    gpu_free(job->gpu_m), gpu_free(job->gpu_filter), gpu_free(job->gpu_c);
    free(job->m), free(job->filter), free(job->c), free(job->expected);
    free(job->padded), free(job);
}

static void reference_row(const struct job *job, long i)
{
    long w = job->w, k = job->k, p = k / 2;
    int64_t *sums = memset(allocate(w, 8), 0, w * 8);
    for (long y = i > p ? i - p : 0; y <= i + p && y < w; y++)
        for (long shift = -p; shift <= p; shift++) {
            int64_t weight = job->filter[(y - i + p) * k + shift + p];
            long end = shift > 0 ? w - shift : w;
            for (long j = shift < 0 ? -shift : 0; j < end; j++)
                sums[j] += weight * job->m[y * w + j + shift];
        }
    for (long j = 0; j < w; j++)
        job->expected[i * w + j] = (int32_t)sums[j];
    free(sums);
}

void job_prepare(struct job *job)
{
    size_t w = job->w, k = job->k;
#pragma omp parallel for
    for (size_t i = 0; i < w; i++)
        reference_row(job, i);
    if (device_in_use(GPU)) {
        job->gpu_c = gpu_allocate(w * w, 4);
        gpu_upload(job->gpu_m = gpu_allocate(w * w, 4), job->m, w * w * 4);
        job->gpu_filter = gpu_allocate(k * k, 4);
        gpu_upload(job->gpu_filter, job->filter, k * k * 4);
    }
}

int64_t entry_limit(const struct job *job)
{
    int64_t sum = 0;
    for (size_t e = 0; e < job->k * job->k && sum <= INT32_MAX; e++)
        sum += llabs(job->filter[e]);
    return sum ? INT32_MAX / sum : -(int64_t)INT32_MIN;
}

static void fill(int32_t *x, size_t count, int64_t limit, uint64_t seed)
{
#pragma omp parallel for if (count > 65536)
    for (size_t e = 0; e < count; e++)
        x[e] = (int64_t)(random_bits(seed, e) % (2 * limit + 1)) - limit;
}

struct job *job_create(const size_t *size, uint64_t seed)
{
    struct job *job = job_allocate(size);
    fill(job->filter, job->k * job->k, job->k < 1000 ? 254 : 1, 2 * seed);
    fill(job->m, job->w * job->w, entry_limit(job), 2 * seed + 1);
    job_prepare(job);
    return job;
}

void job_poison(struct job *job, const struct rung *rung)
{
    size_t count = job->w * job->w;
    if (rung->yardstick)
        return;
#pragma omp parallel for if (count > 65536)
    for (size_t e = 0; e < count; e++)
        job->c[e] = INT32_MIN;
    if (rung->device == GPU)
        gpu_upload(job->gpu_c, job->c, count * 4);
    else if (rung->role == COURSE)
        memset(job->padded, 1,
               (job->w + job->k - 1) * (job->w + job->k - 1) * 4);
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    size_t w = job->w, e = 0;
    if (rung->device == GPU)
        gpu_download(job->c, job->gpu_c, w * w * 4);
    while (e < w * w && job->c[e] == job->expected[e])
        e++;
    struct verdict v = {.right = e == w * w};
    if (!v.right) {
        v.error = llabs((int64_t)job->c[e] - job->expected[e]);
        snprintf(v.why, sizeof v.why, "C[%zu][%zu] is %d, not %d", e / w, e % w,
                 job->c[e], job->expected[e]);
    }
    return v;
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    double side = (double)job->w * (double)job->k;
    return (struct work){2 * side * side, "op"};
}
