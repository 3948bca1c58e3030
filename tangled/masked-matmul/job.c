// Tangled from chapters/16-masked-matmul.nw; edit that file.
#include "masked-matmul/job.h"
#include "harness/gpu.h"
#include "histogram/bound.h"
#include <stdio.h>
#include <stdlib.h>

double job_bytes(const size_t *size, enum device device)
{
    if (size[1] > 32)
        die(BAD_INPUT, "K must be at most 32, not %zu", size[1]);
    double m = (double)size[0], k = (double)size[1], n = (double)size[2];
    double arrays = m * n + 4 * m * k * k + 8 * k * n;
    double scratch = fmax(4 * m * n, arrays) + 4 * (n + 16) * (k * k + 64);
    return arrays + (device == GPU ? scratch : 0);
}

static struct arrays arrays_in(void *(*get)(size_t, size_t), const size_t *size)
{
    size_t m = size[0], k = size[1], n = size[2];
    return (struct arrays){m,
                           k,
                           n,
                           get(k * n, sizeof(float)),
                           get(n * k, sizeof(float)),
                           get(m * k * k, sizeof(float)),
                           get(tiles_in(m * n, 4), 4)};
}

struct job *job_create(const size_t *size, uint64_t seed)
{
    struct job *job = allocate(1, sizeof *job);
    struct arrays h = arrays_in(allocate, size);
    size_t count = h.k * h.n, bytes = tiles_in(h.m * h.n, 4) * 4;
    *job = (struct job){.host = h};
    // draw the inputs
    bool awkward = only_checking();
    fill_signed(h.a, count, seed);
    fill_signed(h.b, count, ~seed);
    for (size_t e = 0; awkward && e < count; e++)
        h.a[e] = ldexpf(h.a[e], (int)(random_bits(seed + 1, e) % 40) - 20);
#pragma omp parallel for
    for (size_t e = 0; e < bytes; e++) {
        uint64_t bits = random_bits(seed + 2, e);
        bool kept = (bits % 10 != 0) != (awkward && e / h.n % 3 == 2);
        h.x[e] = !kept ? 0 : awkward ? 1 + (bits >> 32) % 255 : 1;
    }
    if (device_in_use(GPU)) {
        job->gpu = arrays_in(gpu_allocate, size);
        gpu_upload(job->gpu.a, h.a, count * sizeof(float));
        gpu_upload(job->gpu.b, h.b, count * sizeof(float));
        gpu_upload(job->gpu.x, h.x, bytes);
    }
    return job;
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    const struct arrays h = job->host;
    size_t wrong = 0;
    double errors = 0, values = 0;
    if (rung->device == GPU)
        gpu_download(h.y, job->gpu.y, h.m * h.k * h.k * sizeof(float));
#pragma omp parallel for reduction(+ : wrong, errors, values)
    for (size_t row = 0; row < h.m * h.k; row++) {
        // sum one row of one product in doubles
        double sum[32] = {0}, sizes[32] = {0}, squares[32] = {0};
        const unsigned char *x = h.x + row / h.k * h.n;
        const float *a = h.a + row % h.k * h.n;
        for (size_t q = 0; q < h.n; q++) {
            double kept = x[q] ? a[q] : 0;
            for (size_t c = 0; c < h.k; c++) {
                double term = kept * h.b[q * h.k + c];
                sum[c] += term, sizes[c] += fabs(term),
                    squares[c] += term * term;
            }
        }
        for (size_t c = 0; c < h.k; c++) {
            double error = fabs(h.y[row * h.k + c] - sum[c]);
            wrong += !(error <= sum_bound((double)h.n + 4, sum[c], sizes[c],
                                          squares[c]));
            errors += error * error, values += sum[c] * sum[c];
        }
    }
    struct verdict v = {.right = wrong == 0};
    v.error = errors > 0 ? sqrt(errors / values) : 0;
    snprintf(v.why, sizeof v.why, "%zu elements are out of bounds", wrong);
    return v;
}

void job_poison(struct job *job, const struct rung *rung)
{
    size_t count = job->host.m * job->host.k * job->host.k;
    if (rung->device == GPU)
        gpu_fill(job->gpu.y, NAN_BYTE, count * sizeof(float));
    else
        fill_nan(job->host.y, count);
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    const struct arrays *h = &job->host;
    return (struct work){3 * (double)(h->m * h->k * h->k) * (double)h->n,
                         "flop"};
}

static void release(void (*put)(void *), const struct arrays *arrays)
{
    put(arrays->a), put(arrays->b), put(arrays->y), put(arrays->x);
}

void job_destroy(struct job *job)
{
    release(gpu_free, &job->gpu);
    release(free, &job->host);
    free(job);
}
