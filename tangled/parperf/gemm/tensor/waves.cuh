// Tangled from the chapter tensor-gemm; edit that.
// Which block takes which tile, or which piece of one.
#pragma once
#include "parperf/gemm/tensor/parts.cuh"

struct schedule {
    unsigned tiles, whole; // all of them; those that are not cut
    unsigned pieces, shares;
};

inline schedule schedule_for(const pp_call *call, const parts &g, size_t tiles)
{
    size_t wave = call->multiprocessors;
    size_t pieces =
        smaller(pieces_in_last_wave(tiles, g.steps, wave), g.most_pieces);
    size_t left = pieces > 1 ? tiles % wave : 0;
    return {(unsigned)tiles, (unsigned)(tiles - left), (unsigned)pieces,
            (unsigned)(tiles + left * (pieces - 1))};
}

struct tile_share {
    unsigned number, i0, j0;
    int first, end; // steps
};

template <typename T, typename Work>
__device__ void for_my_tiles(const parts &g, const schedule &all,
                             bool by_panels, Work work)
{
    unsigned down = (g.a.lines - 1) / T::TALL + 1;
    unsigned across = (g.b.lines - 1) / T::WIDE + 1;
    for (unsigned n = blockIdx.x; n < all.shares; n += gridDim.x) {
        unsigned t = n, steps = g.steps, first = 0, end = steps;
        if (n >= all.whole) {
            unsigned left = all.tiles - all.whole;
            unsigned piece = (n - all.whole) / left;
            t -= piece * left;
            first = steps * piece / all.pieces;
            end = steps * (piece + 1) / all.pieces;
        }
        uint2 tile = tile_in_bands(t, down, across, 1024 / T::TALL);
        tile_share s = {n, tile.y * T::TALL, tile.x * T::WIDE, (int)first,
                        (int)end};
        if (!by_panels || T::wants(g, s.i0, s.j0))
            work(s);
    }
}

template <int STRIPS, int SUMS>
__device__ bool join_pieces(float (&total)[STRIPS][SUMS], const parts &g,
                            const schedule &all, unsigned share)
{
    constexpr int FOURS = STRIPS * SUMS / 4;
    unsigned left = all.tiles - all.whole, tile = share % left;
    auto place_of = [&](size_t number) {
        return g.partial + number * FOURS * 256 + threadIdx.x;
    };
    // write the totals at place_of(share)
#pragma unroll
    for (int e = 0; e < FOURS; e++) {
        const float *x = &total[4 * e / SUMS][4 * e % SUMS];
        __stcg(place_of(share) + 256L * e, make_float4(x[0], x[1], x[2], x[3]));
    }
    __threadfence();
    __syncwarp();
    unsigned *count = &g.found->arrived[tile][threadIdx.x / 32], before = 0;
    if (threadIdx.x % 32 == 0)
        before = atomicInc(count, all.pieces - 1); // the last leaves a zero
    if (__shfl_sync(~0U, before, 0) != all.pieces - 1)
        return false;
    __threadfence();
    // set the totals to the sum of all the pieces
    memset(total, 0, sizeof total);
#pragma unroll 1
    for (unsigned piece = 0; piece < all.pieces; piece++) {
        const float4 *from = place_of(piece * left + tile);
#pragma unroll
        for (int e = 0; e < FOURS; e++) {
            float4 four = __ldcg(from + 256L * e);
            float *x = &total[4 * e / SUMS][4 * e % SUMS];
            x[0] += four.x, x[1] += four.y, x[2] += four.z, x[3] += four.w;
        }
    }
    return true;
}
