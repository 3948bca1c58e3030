// Tangled from the chapter tensor-gemm; edit that.
#include "parperf/gemm/tensor/split.cuh"
#include "parperf/gemm/tensor/warps.cuh"
#include "tensor-gemm/rungs.cuh"

struct tf32 {
    template <int RUN>
    static __device__ void store(const side &s, size_t line, size_t k,
                                 const float *y)
    {
        struct alignas(16) run {
            unsigned bits[RUN];
        } rounded;
        for (int e = 0; e < RUN; e++)
            rounded.bits[e] = (__float_as_uint(y[e]) + 0x1000) & ~0x1fffU;
        ((run *)s.row(k / 32, line))[k % 32 / RUN] = rounded;
    }
};

extern "C" void gpu_tf32(job *j)
{
    run_steps(j, {split<tf32>, multiply<TF32>, pp_finish});
}

extern "C" void gpu_inside(job *j)
{
    run_steps(j, {pp_split, multiply<INSIDE>, pp_finish});
}

extern "C" void gpu_promoted(job *j)
{
    run_steps(j, {pp_split, pp_by_warps, pp_finish});
}
