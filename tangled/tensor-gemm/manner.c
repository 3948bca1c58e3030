// Tangled from the chapter tensor-gemm; edit that.
#include "tensor-gemm/manner.h"
#include <stdlib.h>
#include <string.h>

const char *transposed, *in_a_row, *copies;
static float *batched; // on the GPU: all of the A's, the B's, and the C's

struct batch batch_of(size_t M, size_t K, size_t N)
{
    return (struct batch){copies ? strtoul(copies, NULL, 10) : 1, M * K, K * N,
                          M * N};
}

static void store_batch(const struct job *job)
{
    struct batch all = batch_of(job->M, job->K, job->N);
    if (batched)
        gpu_free(batched);
    batched = gpu_allocate(all.count, (all.a + all.b + all.c) * sizeof(float));
    for (size_t e = 0; e < all.count; e++) {
        gpu_upload(batched + e * all.a, job->a, all.a * sizeof(float));
        gpu_upload(batched + all.count * all.a + e * all.b, job->b,
                   all.b * sizeof(float));
    }
}

void poison_batch(const struct job *job)
{
    size_t floats = batch_of(1, 1, 1).count * job->M * job->N;
    gpu_fill(product_as_stored(job).c, 0xff, floats * sizeof(float));
}

bool fetch_batch(struct job *job)
{
    struct batch all = batch_of(job->M, job->K, job->N);
    size_t bytes = all.c * sizeof(float), e = 1;
    char *each = allocate(all.count, bytes);
    gpu_download(each, product_as_stored(job).c, all.count * bytes);
    while (e < all.count && memcmp(each, each + e * bytes, bytes) == 0)
        e++;
    memcpy(job->c, each, bytes);
    free(each);
    return e == all.count;
}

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
    if (copies)
        store_batch(job);
}

struct product product_as_stored(const struct job *job)
{
    struct product g = product_of(job, GPU);
    if (is_transposed("a"))
        g.transposed_a = true, g.lda = g.M;
    if (is_transposed("b"))
        g.transposed_b = true, g.ldb = g.K;
    struct batch all = batch_of(g.M, g.K, g.N);
    if (copies) {
        g.a = batched, g.b = batched + all.count * all.a;
        g.c = batched + all.count * (all.a + all.b);
    }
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
