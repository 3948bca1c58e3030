// Tangled from chapters/13-matmul.nw; edit that file.
#include "matmul/product.h"
#include "harness/gpu.h"
#include "matmul/reference.h"
#include <stdlib.h>

double product_bytes(const size_t *size, enum device device)
{
    double m = (double)size[0], n = (double)size[1], p = (double)size[2];
    double more = device == CPU ? n * p + 4 * (m + n) + p : 0;
    return sizeof(float) * (m * n + n * p + m * p + more);
}

struct job *product_allocate(const size_t *size)
{
    size_t m = size[0], n = size[1], p = size[2];
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.m = m, .n = n, .p = p};
    job->a = allocate(m * n, sizeof(float));
    job->b = allocate(n * p, sizeof(float));
    job->c = allocate(m * p, sizeof(float));
    if (device_in_use(GPU)) {
        job->gpu_a = gpu_allocate(m * n, sizeof(float));
        job->gpu_b = gpu_allocate(n * p, sizeof(float));
        job->gpu_c = gpu_allocate(m * p, sizeof(float));
    }
    return job;
}

struct job *product_create(const size_t *size, uint64_t seed)
{
    struct job *job = product_allocate(size);
    fill_signed(job->a, job->m * job->n, random_bits(seed, 0));
    fill_signed(job->b, job->n * job->p, random_bits(seed, 1));
    job->reference = reference_create(job, random_bits(seed, 2));
    if (job->gpu_a) {
        gpu_upload(job->gpu_a, job->a, job->m * job->n * sizeof(float));
        gpu_upload(job->gpu_b, job->b, job->n * job->p * sizeof(float));
    }
    return job;
}

void product_poison(struct job *job, const struct rung *rung)
{
    size_t m = job->m, n = job->n, p = job->p;
    if (rung->device == CPU || rung->kind == ROUND_TRIP)
        fill_nan(job->c, m * p);
    if (rung->device == GPU)
        gpu_fill(job->gpu_c, NAN_BYTE, m * p * sizeof(float));
    if (rung->kind == ROUND_TRIP) {
        gpu_fill(job->gpu_a, NAN_BYTE, m * n * sizeof(float));
        gpu_fill(job->gpu_b, NAN_BYTE, n * p * sizeof(float));
    }
}

struct verdict product_check(struct job *job, const struct rung *rung)
{
    if (rung->device == GPU && rung->kind != ROUND_TRIP)
        gpu_download(job->c, job->gpu_c, job->m * job->p * sizeof(float));
    return reference_check(job);
}

struct work product_work(const struct job *job, const struct rung *rung)
{
    (void)rung; // one formula for all
    double flops = 2 * (double)job->m * (double)job->n * (double)job->p;
    return (struct work){flops, "flop"};
}

void product_destroy(struct job *job)
{
    reference_destroy(job->reference);
    gpu_free(job->gpu_a);
    gpu_free(job->gpu_b);
    gpu_free(job->gpu_c);
    free(job->a);
    free(job->b);
    free(job->c);
    free(job);
}
