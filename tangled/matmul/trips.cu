// Tangled from the chapter matmul; edit that.
#include "harness/launch.cuh"
#include "matmul/case.h"

static void round_trip(struct job *job, void (*multiply)(struct job *))
{
    upload_inputs(job);
    // multiply, and time that alone if asked
    if (kernel_only())
        gpu_start();
    if (multiply)
        multiply(job);
    if (kernel_only())
        claim_seconds(gpu_stop());
    download_outputs(job);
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
