// Tangled from the chapter conv2d; edit that.
#include "conv2d/job.h"
#include <string.h>

static void pad_row(const struct job *job, size_t y)
{
    size_t w = job->w, p = job->k / 2;
    int32_t *row = job->padded + y * (w + 2 * p);
    memset(row, 0, (w + 2 * p) * sizeof *row);
    if (y >= p && y < w + p)
        memcpy(row + p, job->m + (y - p) * w, w * sizeof *row);
}

static void pad_in_parallel(const struct job *job)
{
#pragma omp parallel for
    for (size_t y = 0; y < job->w + job->k - 1; y++)
        pad_row(job, y);
}

static inline void element(const struct job *job, size_t i, size_t j)
{
    size_t k = job->k, pitch = job->w + k - 1;
    int32_t sum = 0;
    for (size_t a = 0; a < k; a++)
        for (size_t b = 0; b < k; b++)
            sum +=
                job->padded[(i + a) * pitch + j + b] * job->filter[a * k + b];
    job->c[i * job->w + j] = sum;
}

void cpu_serial(struct job *job)
{
    for (size_t y = 0; y < job->w + job->k - 1; y++)
        pad_row(job, y);
    for (size_t i = 0; i < job->w; i++)
        for (size_t j = 0; j < job->w; j++)
            element(job, i, j);
}

void cpu_collapsed(struct job *job)
{
    pad_in_parallel(job);
    // share the elements among the threads
#pragma omp parallel for collapse(2) schedule(static)
    for (size_t i = 0; i < job->w; i++)
        for (size_t j = 0; j < job->w; j++)
            element(job, i, j);
}

void cpu_rows(struct job *job)
{
    pad_in_parallel(job);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < job->w; i++)
        for (size_t j = 0; j < job->w; j++)
            element(job, i, j);
}

void cpu_dynamic(struct job *job)
{
    pad_in_parallel(job);
#pragma omp parallel for collapse(2) schedule(dynamic, 1)
    for (size_t i = 0; i < job->w; i++)
        for (size_t j = 0; j < job->w; j++)
            element(job, i, j);
}

void cpu_tiled(struct job *job)
{
    size_t w = job->w, tile = knob("tile");
    pad_in_parallel(job);
#pragma omp parallel for collapse(2) schedule(static)
    for (size_t i0 = 0; i0 < w; i0 += tile)
        for (size_t j0 = 0; j0 < w; j0 += tile)
            for (size_t i = i0; i < smaller(i0 + tile, w); i++)
                for (size_t j = j0; j < smaller(j0 + tile, w); j++)
                    element(job, i, j);
}

void cpu_dynamic_rows(struct job *job)
{
    pad_in_parallel(job);
#pragma omp parallel for schedule(dynamic, 1)
    for (size_t i = 0; i < job->w; i++)
        for (size_t j = 0; j < job->w; j++)
            element(job, i, j);
}

void cpu_cyclic(struct job *job)
{
    pad_in_parallel(job);
#pragma omp parallel for collapse(2) schedule(static, 1)
    for (size_t i = 0; i < job->w; i++)
        for (size_t j = 0; j < job->w; j++)
            element(job, i, j);
}
