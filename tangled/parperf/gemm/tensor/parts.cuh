// Tangled from the chapter tensor-gemm; edit that.
// The two matrices, scaled and cut into halves, and what is known of them.
#pragma once
#include "parperf/gemm/tensor/halves.h"
#include "parperf/gemm/tensor/epilogue.cuh"

struct side : factor {
    uint4 *k_tiles;
    int *shifts;
    float *thresholds;

    __device__ uint4 *row(size_t k_tile, size_t line) const
    {
        return k_tiles + (k_tile * lines + line) * PIECES;
    }
};

struct parts {
    side a, b;
    product whole;
    unsigned K;
    size_t steps;
    census *found;
    uint2 *repairs;       // the column and the row of each
    bool *redo;           // for each panel, by rows
    bool by_panels;       // will those flags be used?
    float4 *partial;      // the totals of the last wave's pieces
    unsigned most_pieces; // of one tile
};

// The steps of a product, in order. Only one of the middle three is taken.
parts pp_make_room(pp_call *, const product &, char *work);
void pp_split(pp_call *, const parts &);
void pp_by_warps(pp_call *, const parts &);
void pp_by_groups(pp_call *, const parts &);
void pp_by_groups_with(pp_call *, const parts &, int tile);
void pp_finish(pp_call *, const parts &);
// On Hopper this takes the place of the last two. Tile 0 is the best.
void pp_by_halves_or_thirds(pp_call *, const parts &, int tile);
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

static __device__ inline bool is_outside(const parts &g)
{
    const census *f = g.found;
    bool thin = (size_t)f->weakness[0] + f->weakness[1] > g.K;
    return g.K < 128 || f->few || f->infinite || (f->tiny && thin);
}

static __device__ inline bool hand_over(const parts &g)
{
    bool outside = is_outside(g);
    if (outside && threadIdx.x == 0)
        g.found->handed_over = 1;
    return outside;
}

template <int SUMS>
__device__ void unscale(float (&sums)[SUMS], const parts &g, unsigned i,
                        unsigned j)
{
    auto shift = [](const side &s, unsigned line) {
        return __ldg(s.shifts + min(line, s.lines - 1));
    };
#pragma unroll
    for (int e = 0; e < SUMS; e++)
        sums[e] = unscaled(sums[e], shift(g.a, i + row_of(e)) +
                                        shift(g.b, j + column_of(e)));
}
