// Tangled from the chapter operators; edit that.
#include "harness/launch.cuh"
#include "operators/rows.h"

extern "C" void gpu_copy(struct job *job)
{
    CUDA(cudaMemcpyAsync(job->gpu_b, job->gpu_a,
                         job->rows * WIDTH * sizeof(float),
                         cudaMemcpyDeviceToDevice));
}
