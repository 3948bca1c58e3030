// Tangled from the chapter reduction; edit that.
#include "harness/launch.cuh"
#include "reduction/job.h"
#include <cub/device/device_reduce.cuh>

extern "C" void gpu_cub(struct job *job)
{
    size_t bytes = 0;
    if (CUB_VERSION < 200300 && job->n > INT_MAX)
        skip_rung("so old a CUB may count its items in an int");
    CUDA(cub::DeviceReduce::Sum(NULL, bytes, job->gpu_x, job->gpu_sum, job->n));
    CUDA(cub::DeviceReduce::Sum(gpu_scratch(bytes), bytes, job->gpu_x,
                                job->gpu_sum, job->n));
    fetch_sum(job);
    note_library("CUB %d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
                 CUB_SUBMINOR_VERSION);
}
