// Tangled from the chapter operators; edit that.
#include "operators/rows.h"
#include "parperf/core/warp_scan.cuh"

static __global__ void scan_rows(float2 *b, const float2 *a, size_t rows)
{
    size_t at = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (at / 32 >= rows)
        return;
    float2 v = a[at];
    float first = v.x * v.x, both = first + v.y * v.y;
    float total = scan_warp(both);
    float before = __shfl_up_sync(ALL_LANES, total, 1);
    b[at] = make_float2(at % 32 ? before + first : first, total);
}

extern "C" void gpu_scan(struct job *job)
{
    scan_rows<<<tiles_in(job->rows, 8), 8 * 32>>>(
        (float2 *)job->gpu_b, (const float2 *)job->gpu_a, job->rows);
}
