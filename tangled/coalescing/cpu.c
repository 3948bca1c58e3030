// Tangled from the chapter coalescing; edit that.
#include "operators/rows.h"
#include <math.h>
#include <stdlib.h>

static void transpose(float *to, const float *from, size_t rows, size_t columns)
{
#pragma omp parallel for collapse(2)
    for (size_t i0 = 0; i0 < rows; i0 += 64)
        for (size_t j0 = 0; j0 < columns; j0 += 64)
            for (size_t j = j0; j < smaller(j0 + 64, columns); j++)
                for (size_t i = i0; i < smaller(i0 + 64, rows); i++)
                    to[j * rows + i] = from[i * columns + j];
}

void cpu_parallel(struct job *job)
{
#pragma omp parallel for
    for (size_t i = 0; i < job->rows; i++) {
        float accum = 0;
        for (size_t e = i * WIDTH; e < (i + 1) * WIDTH; e++) {
            float tmpA = job->a[e];
            job->b[e] = accum = sqrtf(accum) + tmpA * tmpA;
        }
    }
}

static float shared_accum, shared_tmpA;

static inline void with_shared_scalars(struct job *job, size_t i, bool reload)
{
    float accum = 0;
    for (size_t e = i * WIDTH; e < (i + 1) * WIDTH; e++) {
        float tmpA = job->a[e];
#pragma omp atomic write
        shared_tmpA = tmpA;
        job->b[e] = accum = sqrtf(accum) + tmpA * tmpA;
#pragma omp atomic write
        shared_accum = accum;
        if (reload) {
#pragma omp atomic read
            accum = shared_accum;
        }
    }
}

void cpu_gpu_style(struct job *job)
{
    size_t rows = job->rows;
    float *at = allocate(rows * WIDTH, sizeof(float));
    float *bt = allocate(rows * WIDTH, sizeof(float));
    transpose(at, job->a, rows, WIDTH);
#pragma omp parallel for schedule(dynamic, 1)
    for (size_t i = 0; i < rows; i++) {
        float accum = 0;
        for (size_t e = i; e < rows * WIDTH; e += rows)
            bt[e] = accum = sqrtf(accum) + at[e] * at[e];
    }
    transpose(job->b, bt, WIDTH, rows);
    free(at);
    free(bt);
}

void cpu_shared(struct job *job)
{
#pragma omp parallel for
    for (size_t i = 0; i < job->rows; i++)
        with_shared_scalars(job, i, false);
}

void cpu_reloaded(struct job *job)
{
#pragma omp parallel for
    for (size_t i = 0; i < job->rows; i++)
        with_shared_scalars(job, i, true);
}
