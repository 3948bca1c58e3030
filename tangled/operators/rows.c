// Tangled from chapters/03-operators.nw; edit that file.
#include "operators/rows.h"
#include "harness/gpu.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double rows_bytes(const size_t *size, enum device device)
{
    (void)device; // each needs A, B, and room for a transposed copy of both
    return 4 * sizeof(float) * WIDTH * (double)size[0];
}

struct job *rows_create(const size_t *size, uint64_t seed)
{
    size_t count = size[0] * WIDTH;
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.rows = size[0]};
    job->a = allocate(count, sizeof(float));
    job->b = allocate(count, sizeof(float));
    fill_signed(job->a, count, seed);
    if (device_in_use(GPU)) {
        job->gpu_a = gpu_allocate(count, sizeof(float));
        job->gpu_b = gpu_allocate(count, sizeof(float));
        gpu_upload(job->gpu_a, job->a, count * sizeof(float));
    }
    return job;
}

void rows_poison(struct job *job, const struct rung *rung)
{
    job->last = NAN;
    if (rung->device == GPU)
        gpu_fill(job->gpu_b, NAN_BYTE, job->rows * WIDTH * sizeof(float));
    else
        fill_nan(job->b, job->rows * WIDTH);
}

void rows_destroy(struct job *job)
{
    gpu_free(job->gpu_a);
    gpu_free(job->gpu_b);
    free(job->a);
    free(job->b);
    free(job);
}

struct verdict rows_check(struct job *job, const struct rung *rung)
{
    size_t rows = job->rows, wrong = 0;
    int kind = rung->kind;
    double bound = 0x1p-24 * (kind == SUMS ? 65 : kind == RECURRENCE ? 5 : 0);
    double worst = 0;
    if (rung->device == GPU)
        gpu_download(job->b, job->gpu_b, rows * WIDTH * sizeof(float));
#pragma omp parallel for reduction(+ : wrong) reduction(max : worst)
    for (size_t i = 0; i < rows; i++) {
        // compare row i with the reference
        double exact = 0;
        for (size_t j = 0; j < WIDTH; j++) {
            double a = job->a[i * WIDTH + j];
            exact = (kind == SUMS ? exact : sqrt(exact)) + a * a;
            double error = kind == TRANSPOSE
                               ? fabs(job->b[j * rows + i] - a)
                               : fabs(job->b[i * WIDTH + j] - exact);
            wrong += !(error <= bound * exact);
            worst = error > worst * exact ? error / exact : worst;
        }
    }
    struct verdict v = {.right = wrong == 0, .error = worst};
    snprintf(v.why, sizeof v.why, "%zu elements are out of bounds", wrong);
    return v;
}

struct work rows_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){2 * sizeof(float) * WIDTH * (double)job->rows, "B"};
}

void cpu_copy(struct job *job)
{
#pragma omp parallel for
    for (size_t i = 0; i < job->rows; i += 4096)
        memcpy(job->b + i * WIDTH, job->a + i * WIDTH,
               smaller(4096, job->rows - i) * WIDTH * sizeof(float));
}
