// Tangled from chapters/17-tensor-gemm.nw; edit that file.
// The two matrices, scaled and cut into halves, and what is known of them.
#pragma once
#include "parperf/halves.h"
#include "parperf/product.cuh"

struct side { // the rows of A, or the columns of B
    uint4 *slabs;
    int *shifts;
    size_t lines;

    __device__ uint4 *row(size_t slab, size_t line) const
    {
        return slabs + (slab * lines + line) * PIECES;
    }
};

struct parts {
    side a, b;
    product whole;
    unsigned n;
    size_t steps;
    census *found;
};

// The steps of a product, in order. Only one of the middle three is taken.
parts pp_make_room(pp_call *, const product &, char *work);
void pp_split(pp_call *, const parts &);
void pp_by_warps(pp_call *, const parts &);
void pp_by_groups(pp_call *, const parts &);
void pp_by_groups_with(pp_call *, const parts &, int tile);
void pp_finish(pp_call *, const parts &);
bool pp_has_mma(); // was pp_by_warps compiled for sm_80 or later?

static __device__ inline float power_of_two(int e) // 0 if e is -127
{
    return __int_as_float((127 + e) << 23);
}

static __device__ inline float unscaled(float sum, int shifts)
{
    int first = shifts >> 1;
    return sum * power_of_two(-first) * power_of_two(first - shifts);
}

static __device__ inline bool hand_over(const parts &g)
{
    census *f = g.found;
    bool thin = (size_t)f->weakness[0] + f->weakness[1] > g.n;
    bool outside = g.n < 128 || f->broken || (f->tiny && thin);
    if (outside && threadIdx.x == 0)
        f->handed_over = 1;
    return outside;
}

template <int APART, bool ADD, int STRIPS, int SUMS>
__device__ void store_rows(const parts &g, size_t i, size_t j,
                           const float (&sums)[STRIPS][SUMS])
{
    i += threadIdx.x % 32 / 4, j += threadIdx.x % 4 * 2L;
    int left = (int)(g.b.lines - j), shifts[SUMS / 2];
#pragma unroll
    for (int e = 0; e < SUMS / 2; e++) {
        int x = e / 2 * 8 + e % 2;
        shifts[e] = x < left ? __ldg(g.b.shifts + j + x) : 0;
    }
#pragma unroll
    for (int r = 0; r < 2 * STRIPS; r++) {
        size_t row = i + (r / 2 * APART + r % 2 * 8);
        if (row < g.a.lines) {
            // unscale and store one row's pairs
            int shift = __ldg(g.a.shifts + row);
            const product &w = g.whole;
            float *to = w.c + row * w.ldc + j;
            bool aligned = (w.p | w.ldc) % 2 == 0 && (uintptr_t)w.c % 8 == 0;
#pragma unroll
            for (int e = 0, x = 0; e < SUMS / 2; e += 2, x += 8) {
                const float *two = &sums[r / 2][2 * e + r % 2 * 2];
                float u = w.alpha * unscaled(two[0], shift + shifts[e]);
                float v = w.alpha * unscaled(two[1], shift + shifts[e + 1]);
                if (ADD && x < left)
                    u += w.beta * to[x];
                if (ADD && x + 1 < left)
                    v += w.beta * to[x + 1];
                if (aligned && x < left)
                    *(float2 *)(to + x) = make_float2(u, v);
                if (!aligned && x < left)
                    to[x] = u;
                if (!aligned && x + 1 < left)
                    to[x + 1] = v;
            }
        }
    }
}

template <int APART, typename Sums>
__device__ void store_sums(const parts &g, size_t i, size_t j, const Sums &sums)
{
    if (g.whole.beta == 0)
        store_rows<APART, false>(g, i, j, sums);
    else
        store_rows<APART, true>(g, i, j, sums);
}
