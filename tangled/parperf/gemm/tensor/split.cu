// Tangled from the chapter tensor-gemm; edit that.
#include "parperf/gemm/tensor/split.cuh"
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
        size_t k_tile = k / STEP * 2, place = k % STEP / RUN;
        ((run *)s.row(k_tile, line))[place] = high;
        ((run *)s.row(k_tile + 1, line))[place] = low;
    }
};

parts pp_make_room(pp_call *call, const product &whole, char *work)
{
    size_t M = whole.M, N = whole.N, steps = tiles_in(whole.K, STEP);
    size_t each = 3 * steps * PIECES; // pieces for one line
    uint4 *k_tiles = (uint4 *)(work + bytes_of_pieces(M, whole.K, N));
    int *shifts = (int *)(k_tiles + (M + N) * each);
    float *thresholds = (float *)(shifts + M + N);
    uint2 *repairs = (uint2 *)(thresholds + M + N);
    size_t panels = tiles_in(M, PANEL_ROWS) * tiles_in(N, PANEL_COLUMNS);
    census *found = (census *)(repairs + panels * MOST_REPAIRS);
    if (pp_ok(call))
        pp_ok(call, cudaMemsetAsync(found, 0, sizeof *found, call->stream));
    side a = {rows_of_a(whole), k_tiles, shifts, thresholds};
    side b = {columns_of_b(whole), k_tiles + M * each, shifts + M,
              thresholds + M};
    return {a,          b,
            whole,      whole.K,
            steps,      found,
            repairs,    (bool *)(found + 1),
            false,      (float4 *)work,
            MOST_PIECES};
}

void pp_split(pp_call *call, const parts &g)
{
    split<halves>(call, g);
}

void pp_finish(pp_call *call, const parts &g)
{
    product whole = g.whole;
    whole.wanted = &g.found->handed_over;
    pp_multiply_biased(call, whole);
}
