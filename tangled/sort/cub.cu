// Tangled from the chapter sort; edit that.
#include "harness/launch.cuh"
#include "sort/job.h"
#include <cub/device/device_radix_sort.cuh>

static cudaError_t call_cub(struct job *job, void *room, size_t &bytes)
{
    using sort = cub::DeviceRadixSort;
    uint32_t *in = job->gpu_keys, *out = job->gpu_sorted, n = job->n;
    if (job->value_bytes == 8)
        return sort::SortPairs(room, bytes, in, out,
                               (uint64_t *)job->gpu_values,
                               (uint64_t *)job->gpu_moved, n);
    if (job->value_bytes == 4)
        return sort::SortPairs(room, bytes, in, out, job->gpu_values,
                               job->gpu_moved, n);
    return sort::SortKeys(room, bytes, in, out, n);
}

extern "C" void gpu_cub(struct job *job)
{
    size_t bytes = 0;
    CUDA(call_cub(job, NULL, bytes));
    CUDA(call_cub(job, gpu_scratch(bytes), bytes));
    note_library("CUB %d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
                 CUB_SUBMINOR_VERSION);
}
