// Tangled from chapters/11-histogram.nw; edit that file.
#include "histogram/job.h"
#include "harness/gpu.h"
#include "histogram/bound.h"
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct bin {
    double terms, sum, magnitudes, squares;
};

const char *index_pattern;

static uint32_t draw_index(char pattern, uint32_t bins, uint64_t bits)
{
    double x = (double)(bits >> 11) * 0x1p-53;
    uint32_t uniform = (uint32_t)(x * bins), sixteenth = bits % 16;
    if (pattern == 's')
        return (uint32_t)(pow(x, 8) * bins);
    if (pattern == 'u' || sixteenth > 10)
        return uniform;
    if (sixteenth < 2)
        return sixteenth ? bins + uniform % 2 : UINT32_MAX - uniform % 2;
    return bins - 1 - uniform % 3;
}

static uint32_t bins_for(size_t cache)
{
    if (cache < 96 || cache > (size_t)1 << 33)
        die(BAD_INPUT, "L is a cache's size in bytes, from 96 to 2^33, not %zu",
            cache);
    return 3 * cache / 7 - 10;
}

double job_bytes(const size_t *size, enum device device)
{
    double n = (double)size[0], bins = bins_for(size[1]);
    return device == GPU ? 15.5 * n + 4 * bins : 8 * n + 36 * bins;
}

struct job *job_create(const size_t *size, uint64_t seed)
{
    size_t n = size[0];
    uint32_t bins = bins_for(size[1]);
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.n = n, .cache = size[1], .bins = bins};
    // draw the pairs
    char pattern = index_pattern ? *index_pattern : only_checking() ? 'a' : 'u';
    job->ind = allocate(n, sizeof(uint32_t));
    job->val = allocate(n, sizeof(float));
    fill_signed(job->val, n, ~seed);
#pragma omp parallel for
    for (size_t i = 0; i < n; i++)
        job->ind[i] = draw_index(pattern, bins, random_bits(seed, i));
    job->hist = allocate(bins, sizeof(float));
    job->reference = allocate(bins, sizeof(struct bin));
    // sum the bins in doubles
#pragma omp parallel
    {
        size_t share = tiles_in(bins, omp_get_num_threads());
        size_t first = smaller(share * omp_get_thread_num(), bins);
        size_t count = smaller(share, bins - first);
        memset(job->reference + first, 0, count * sizeof(struct bin));
        for (size_t i = 0; i < n; i++)
            if (job->ind[i] - first < count) {
                struct bin *bin = &job->reference[job->ind[i]];
                double v = job->val[i];
                bin->terms += 1, bin->sum += v;
                bin->magnitudes += fabs(v), bin->squares += v * v;
            }
    }
    // give the GPU its copy
    if (device_in_use(GPU)) {
        job->gpu_ind = gpu_allocate(n, sizeof(uint32_t));
        job->gpu_val = gpu_allocate(n, sizeof(float));
        job->gpu_hist = gpu_allocate(bins, sizeof(float));
        gpu_upload(job->gpu_ind, job->ind, n * sizeof(uint32_t));
        gpu_upload(job->gpu_val, job->val, n * sizeof(float));
    }
    return job;
}

void job_poison(struct job *job, const struct rung *rung)
{
    if (rung->device == GPU)
        gpu_fill(job->gpu_hist, NAN_BYTE, job->bins * sizeof(float));
    else
        fill_nan(job->hist, job->bins);
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    size_t wrong = 0;
    double worst = 0;
    if (rung->device == GPU)
        gpu_download(job->hist, job->gpu_hist, job->bins * sizeof(float));
#pragma omp parallel for reduction(+ : wrong) reduction(max : worst)
    for (size_t h = 0; h < job->bins; h++) {
        struct bin b = job->reference[h];
        double error = fabs(job->hist[h] - b.sum);
        wrong += !(error <= sum_bound(b.terms, b.sum, b.magnitudes, b.squares));
        worst = error > worst * b.magnitudes ? error / b.magnitudes : worst;
    }
    struct verdict v = {.right = wrong == 0, .error = worst};
    snprintf(v.why, sizeof v.why, "%zu bins are out of bounds", wrong);
    return v;
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){16 * (double)job->n + 4 * (double)job->bins, "B"};
}

void job_destroy(struct job *job)
{
    gpu_free(job->gpu_ind);
    gpu_free(job->gpu_val);
    gpu_free(job->gpu_hist);
    free(job->ind);
    free(job->val);
    free(job->hist);
    free(job->reference);
    free(job);
}
