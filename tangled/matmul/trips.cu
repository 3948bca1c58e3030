// Tangled from chapters/13-matmul.nw; edit that file.
#include "harness/launch.cuh"
#include "matmul/product.h"
#include "matmul/span.h"

static void round_trip(struct job *job, void (*multiply)(struct job *))
{
    gpu_upload(job->gpu_a, job->a, job->m * job->n * sizeof(float));
    gpu_upload(job->gpu_b, job->b, job->n * job->p * sizeof(float));
    // multiply, and time that alone if asked
    if (kernel_only())
        gpu_start();
    if (multiply)
        multiply(job);
    if (kernel_only())
        claim_seconds(gpu_stop());
    gpu_download(job->c, job->gpu_c, job->m * job->p * sizeof(float));
}

extern "C" void gpu_naive(struct job *job)
{
    round_trip(job, multiply_naive);
}

extern "C" void gpu_transfers(struct job *job)
{
    round_trip(job, NULL);
}

extern "C" void gpu_tiled(struct job *job)
{
    round_trip(job, multiply_tiled);
}

#if HAVE_cublas
extern "C" void gpu_cublas(struct job *job)
{
    round_trip(job, multiply_cublas);
}
#endif
