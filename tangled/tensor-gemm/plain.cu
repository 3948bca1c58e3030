// Tangled from chapters/17-tensor-gemm.nw; edit that file.
#include "tensor-gemm/parts.cuh"
#include <cuda_fp16.h>

static __device__ float add_64(float sum, const uint4 *a, const uint4 *b)
{
    for (int piece = 0; piece < PIECES; piece++) {
        uint4 both[] = {a[piece], b[piece]};
        __half2 pairs[2][4];
        memcpy((void *)pairs, both, sizeof pairs);
        for (int e = 0; e < 4; e++) {
            float2 x = __half22float2(pairs[0][e]),
                   y = __half22float2(pairs[1][e]);
            sum += x.x * y.x;
            sum += x.y * y.y;
        }
    }
    return sum;
}

__global__ void spelled_out(parts g)
{
    size_t at = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t i = at / g.b.lines, j = at % g.b.lines;
    if (hand_over(g) || i >= g.a.lines)
        return;
    float total = 0;
    for (size_t high = 0, low = 1; high < 2 * g.steps; high += 2, low += 2) {
        float fresh = add_64(0, g.a.row(high, i), g.b.row(low, j));
        fresh = add_64(fresh, g.a.row(low, i), g.b.row(high, j));
        total += add_64(fresh, g.a.row(high, i), g.b.row(high, j));
    }
    g.c[at] = unscaled(total, g.a.shifts[i] + g.b.shifts[j]);
}

extern "C" void gpu_spelled_out(job *job)
{
    parts g = split_in_halves(job);
    spelled_out<<<tiles_in(job->m * job->p, 256), 256>>>(g);
    finish(job, g);
}
