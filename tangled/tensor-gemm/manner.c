// Tangled from the chapter tensor-gemm; edit that.
#include "tensor-gemm/manner.h"
#include <stdlib.h>
#include <string.h>

const char *transposed, *in_a_row;

static bool is_transposed(const char *name)
{
    return transposed &&
           (strcmp(transposed, name) == 0 || strcmp(transposed, "both") == 0);
}

static void upload_turned(float *to, const float *x, size_t rows,
                          size_t columns)
{
    float *turned = allocate(rows * columns, sizeof *x);
#pragma omp parallel for if (rows * columns > 65536)
    for (size_t j0 = 0; j0 < columns; j0 += 16)
        for (size_t i = 0; i < rows; i++)
            for (size_t j = j0; j < smaller(j0 + 16, columns); j++)
                turned[j * rows + i] = x[i * columns + j];
    gpu_upload(to, turned, rows * columns * sizeof *x);
    free(turned);
}

void store_as_asked(struct job *job)
{
    if (is_transposed("a"))
        upload_turned(job->gpu_a, job->a, job->M, job->K);
    if (is_transposed("b"))
        upload_turned(job->gpu_b, job->b, job->K, job->N);
}

struct product product_as_stored(const struct job *job)
{
    struct product g = product_of(job, GPU);
    if (is_transposed("a"))
        g.transposed_a = true, g.lda = g.M;
    if (is_transposed("b"))
        g.transposed_b = true, g.ldb = g.K;
    return g;
}

void run_in_a_row(void (*run)(struct job *), struct job *job)
{
    long calls = in_a_row ? strtol(in_a_row, NULL, 10) : 1;
    for (long call = 0; call < calls; call++)
        run(job);
    if (calls > 1)
        claim_seconds(gpu_stop() / (double)calls);
}
