// Tangled from the chapter tensor-gemm; edit that.
#include "tensor-gemm/rungs.cuh"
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
    g.whole.c[at] = unscaled(total, g.a.shifts[i] + g.b.shifts[j]);
}

static void in_plain_cuda(pp_call *, const parts &g)
{
    spelled_out<<<tiles_in((size_t)g.a.lines * g.b.lines, 256), 256>>>(g);
}

extern "C" void gpu_spelled_out(job *j)
{
    run_steps(j, {pp_split, in_plain_cuda, pp_finish});
}

extern "C" void gpu_split_alone(job *j)
{
    run_steps(j, {pp_split});
}

extern "C" void gpu_fp32(job *j)
{
    require_success(pp_multiply_fp32(NULL, product_of(j, GPU)));
}

static void call_library(job *j)
{
    product g = product_as_stored(j);
    bool turn_a = g.transposed_a, turn_b = g.transposed_b;
    pp_gpu gpu = gpu_with_work(pp_sgemm_work(turn_a, turn_b, g.M, g.N, g.K));
    batch all = batch_of(g.M, g.K, g.N); // usually of one
    pp_sgemm_arguments x = {};
    x.m = g.M, x.k = g.K, x.n = g.N, x.a = g.a, x.b = g.b, x.c = g.c;
    x.transpose_a = turn_a, x.transpose_b = turn_b, x.batch = all.count;
    x.stride_a = all.a, x.stride_b = all.b, x.stride_c = all.c;
    require_success(pp_sgemm_with(&gpu, &x));
}

extern "C" void gpu_library(job *j)
{
    run_in_a_row(call_library, j);
}
