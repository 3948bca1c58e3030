// Tangled from the chapter any-shape; edit that.
// Proving, from the sums themselves, that the halves were accurate enough.
#pragma once
#include "parperf/gemm/tensor/thresholds.cuh"
#include <cuda_fp16.h>
#include <float.h>

struct doubt {
    uint2 at; // the column is x
    uint64_t bit;
};

static __device__ inline doubt take_doubt(uint64_t &bits, unsigned i,
                                          unsigned j)
{
    int lane = __ffs((int)__ballot_sync(~0U, bits != 0)) - 1;
    int e = bits ? __ffsll((long long)bits) - 1 : 0;
    doubt next = {{__shfl_sync(~0U, j + column_of(e), lane),
                   __shfl_sync(~0U, i + row_of(e), lane)},
                  (uint64_t)((int)(threadIdx.x % 32) == lane) << e};
    bits &= ~next.bit;
    return next;
}

static __device__ inline float sum_for_all(float x) // the same in every lane
{
    for (int apart = 16; apart; apart /= 2)
        x += __shfl_xor_sync(~0U, x, apart);
    return x;
}

static __device__ inline float add_magnitudes(uint4 a, uint4 b)
{
    uint4 both[] = {a, b};
    __half halves[2][8];
    memcpy((void *)halves, both, sizeof halves);
    float sum = 0;
    for (int e = 0; e < 8; e++)
        sum += fabsf(__half2float(halves[0][e]) * __half2float(halves[1][e]));
    return sum;
}

template <int SUMS>
__device__ uint64_t doubtful(const float (&sums)[SUMS], const parts &g,
                             unsigned i, unsigned j)
{
    auto threshold = [](const side &s, unsigned line) {
        float own = __ldg(s.thresholds + min(line, s.lines - 1));
        return line < s.lines ? own : -INFINITY;
    };
    uint64_t bits = 0;
#pragma unroll
    for (int e = 0; e < SUMS; e++) {
        float least =
            threshold(g.a, i + row_of(e)) + threshold(g.b, j + column_of(e));
        bits |= (uint64_t)(fminf(fabsf(sums[e]), FLT_MAX) < least) << e;
    }
    return bits;
}

static __device__ inline bool passes_audit(const parts &g, uint2 at)
{
    float least = __ldg(g.a.thresholds + at.y) + __ldg(g.b.thresholds + at.x);
    float magnitudes = 0;
    for (size_t first = 0; first < g.steps && magnitudes < least; first += 16) {
        float mine = 0;
#pragma unroll
        for (int e = 0; e < 4; e++) {
            size_t step = first + 4UL * e + threadIdx.x % 32 / PIECES;
            size_t high = 2 * min(step, g.steps - 1),
                   piece = threadIdx.x % PIECES;
            float eight = add_magnitudes(g.a.row(high, at.y)[piece],
                                         g.b.row(high, at.x)[piece]);
            mine += step < g.steps ? eight : 0;
        }
        magnitudes += sum_for_all(mine);
    }
    return magnitudes >= least && least < INFINITY;
}

static __device__ inline float in_fp32(const parts &g, uint2 at)
{
    unsigned k = threadIdx.x % 32;
    const float *a = g.a.at(at.y, k), *b = g.b.at(at.x, k);
    float mine = 0;
    while (k < g.K) {
        float x[16], y[16];
#pragma unroll
        for (int e = 0; e < 16; e++, k += 32) {
            x[e] = k < g.K ? __ldg(a) : 0, move_on(a, 32UL * g.a.term_step);
            y[e] = k < g.K ? __ldg(b) : 0, move_on(b, 32UL * g.b.term_step);
        }
        for (int e = 0; e < 16; e++)
            mine += x[e] * y[e];
    }
    return sum_for_all(mine);
}

static __device__ inline float put_off(const parts &g, uint2 at)
{
    if (threadIdx.x % 32 == 0)
        g.repairs[atomicAdd(&g.found->repairs, 1)] = at;
    return -0.F;
}

static __device__ inline void make_repairs(const parts &g)
{
    unsigned warps = gridDim.x * blockDim.x / 32, all = g.found->repairs;
    for (unsigned e = threadIdx.x / 32 * gridDim.x + blockIdx.x; e < all;
         e += warps) {
        uint2 at = g.repairs[e];
        float sum = in_fp32(g, at);
        if (threadIdx.x % 32 == 0)
            g.whole.c[(size_t)at.y * g.whole.ldc + at.x] += g.whole.alpha * sum;
    }
}

template <float REPAIR(const parts &, uint2), int SUMS>
__device__ bool settle_doubts(float (&sums)[SUMS], uint64_t bits,
                              const parts &g, unsigned i, unsigned j)
{
    if (sum_for_all((float)__popcll(bits)) > 2 * (float)spare_units(g))
        return false;
    uint64_t failed = 0;
    for (int failures = 0; __any_sync(~0U, bits != 0);) {
        doubt next = take_doubt(bits, i, j);
        if (!passes_audit(g, next.at) &&
            (failed |= next.bit, ++failures > MOST_REPAIRS))
            return false;
    }
    while (__any_sync(~0U, failed != 0)) {
        doubt next = take_doubt(failed, i, j);
        float repaired = REPAIR(g, next.at);
#pragma unroll
        for (int e = 0; e < SUMS; e++)
            sums[e] = next.bit >> e & 1 ? repaired : sums[e];
    }
    return true;
}

static __device__ inline bool is_mostly_unfit(const parts &g)
{
    const census *f = g.found;
    return f->unfit[0] > (g.a.lines - f->empty[0]) / 256 ||
           f->unfit[1] > (g.b.lines - f->empty[1]) / 256;
}

static __device__ inline bool halves_decline(const parts &g)
{
    return (!g.by_panels || is_mostly_unfit(g)) && hand_over(g);
}

static __device__ inline bool *flag_of(const parts &g, unsigned i, unsigned j)
{
    size_t across = (g.b.lines - 1) / PANEL_COLUMNS + 1;
    bool inside = i < g.a.lines && j < g.b.lines;
    return inside ? g.redo + i / PANEL_ROWS * across + j / PANEL_COLUMNS : NULL;
}

static __device__ inline void set_flags(const parts &g, unsigned i, unsigned j,
                                        unsigned panels, bool redo)
{
    unsigned lane = threadIdx.x % 32;
    bool *flag = flag_of(g, i, j + lane * PANEL_COLUMNS);
    if (lane < panels && flag)
        *flag = redo;
    if (lane == 0 && redo)
        g.found->handed_over = 1;
}

// A bit for each of two panels.
static __device__ inline unsigned flags_of(const parts &g, unsigned i,
                                           unsigned j)
{
    const bool *left = flag_of(g, i, j),
               *right = flag_of(g, i, j + PANEL_COLUMNS);
    return (left && *left ? 1 : 0) | (right && *right ? 2 : 0);
}
