// Tangled from the chapter reduction; edit that.
#include "parperf/sum/sum.cuh"

struct loose_quad {
    float x, y, z, w;
};

extern "C" pp_status pp_sum_cuda(const pp_gpu *gpu, size_t n, const float *x,
                                 float *sum)
{
    pp_call call = pp_begin(gpu);
    size_t blocks = few_blocks(n ? n : 1);
    float *parts = (float *)pp_work(&call, (blocks + 1) * sizeof(float));
    auto kernel =
        (uintptr_t)x % 16 ? repeatable<loose_quad> : repeatable<float4>;
    if (parts &&
        pp_ok(&call, cudaMemsetAsync(parts + blocks, 0, 4, call.stream)))
        pp_launch(&call, kernel, blocks, BLOCK, 0, sum, x, n, parts,
                  (unsigned *)parts + blocks);
    return pp_end(&call);
}
