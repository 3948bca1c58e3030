// Tangled from chapters/17-tensor-gemm.nw; edit that file.
#include "tensor-gemm/split.cuh"
#include <cuda_fp16.h>

struct halves {
    template <int RUN>
    static __device__ void store(const side &s, size_t line, size_t k,
                                 const float *y)
    {
        struct alignas(2 * RUN) run {
            unsigned pair[RUN / 2];
        } high, low;
        for (int e = 0; e < RUN; e += 2) {
            // cut two floats into high and low parts
            __half2 h = __floats2half2_rn(y[e], y[e + 1]);
            float2 kept = __half22float2(h);
            __half2 l = __floats2half2_rn(y[e] - kept.x, y[e + 1] - kept.y);
            memcpy(&high.pair[e / 2], (void *)&h, sizeof h);
            memcpy(&low.pair[e / 2], (void *)&l, sizeof l);
        }
        size_t slab = k / STEP * 2, place = k % STEP / RUN;
        ((run *)s.row(slab, line))[place] = high;
        ((run *)s.row(slab + 1, line))[place] = low;
    }
};

parts make_room(const job *job)
{
    size_t m = job->m, p = job->p, steps = tiles_in(job->n, STEP);
    size_t each = 2 * steps * PIECES; // pieces for one line
    size_t bytes = (m + p) * (each * sizeof(uint4) + sizeof(int));
    uint4 *slabs = (uint4 *)gpu_scratch(bytes + sizeof(census));
    int *shifts = (int *)(slabs + (m + p) * each);
    census *found = (census *)(shifts + m + p);
    CUDA(cudaMemsetAsync(found, 0, sizeof *found));
    flag_of_hand_over = &found->handed_over;
    side a = {slabs, shifts, m}, b = {slabs + m * each, shifts + m, p};
    return {a, b, job->gpu_c, (unsigned)job->n, steps, found};
}

parts split_in_halves(const job *job)
{
    return split<halves>(job);
}

void finish(const job *job, const parts &g)
{
    multiply_chosen(product(job, &g.found->handed_over));
}

extern "C" void gpu_split_alone(job *job)
{
    split_in_halves(job);
}

extern "C" void gpu_fp32(job *job)
{
    multiply_chosen(job);
}
