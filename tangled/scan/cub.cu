// Tangled from the chapter scan; edit that.
#include "harness/launch.cuh"
#include "scan/job.h"
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

struct is_kept {
    __device__ bool operator()(uint32_t x) const
    {
        return x <= HIGHEST_KEPT;
    }
};

static cudaError_t call_cub(struct job *job, void *room, size_t &bytes)
{
    uint32_t *x = job->gpu_x, *y = job->gpu_y;
    if (job->selects)
        return cub::DeviceSelect::If(room, bytes, x, y, job->gpu_count, job->n,
                                     is_kept());
    if (job->n <= INT_MAX)
        return cub::DeviceScan::InclusiveSum(room, bytes, x, y, (int)job->n);
    return cub::DeviceScan::InclusiveSum(room, bytes, x, y, job->n);
}

extern "C" void gpu_cub(struct job *job)
{
    size_t bytes = 0;
    if (CUB_VERSION < 200800 && job->n > INT_MAX)
        skip_rung("so old a CUB may count its items in an int");
    CUDA(call_cub(job, NULL, bytes));
    CUDA(call_cub(job, gpu_scratch(bytes), bytes));
    note_library("CUB %d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
                 CUB_SUBMINOR_VERSION);
}
