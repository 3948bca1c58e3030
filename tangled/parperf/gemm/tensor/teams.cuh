// Tangled from the chapter tensor-gemm; edit that.
// How the threads that split a matrix share its lines.
#pragma once
#include "parperf/gemm/tensor/halves.h"
#include "parperf/ptx/cluster.cuh"

constexpr int SPLITTERS = 256; // threads in a block
constexpr int HELD = 32;       // elements that each of them has at a time
constexpr int FEWEST_COLUMNS = 8, MOST_LINES = SPLITTERS / 4;

template <bool COLUMNS> struct team_of {
    static constexpr int STRIDED = COLUMNS;
    static constexpr int RUN = COLUMNS ? 8 : 4; // adjacent terms
    int shift;              // a line has 2 to this power threads
    unsigned blocks, lines; // both are powers of two

    // clang-format off
    __device__ int across() const { return COLUMNS ? 2 : shift; } // adjacent
    __device__ unsigned jump() const { return RUN << shift; } // to its next run
    __device__ unsigned turn() const { return HELD << shift; }
    // clang-format on

    __device__ void sync() const
    {
        blocks > 1 ? sync_cluster() : __syncthreads();
    }

    // It is kept by the block that has the line's first thread.
    __device__ tally &tally_of(tally *tallies, unsigned line) const
    {
        unsigned keeper = (line << across()) / SPLITTERS;
        return blocks > 1 ? *in_block(tallies + line, keeper) : tallies[line];
    }

    // These two are over the lanes of this warp that have the same line.
    __device__ unsigned largest(unsigned x) const
    {
        for (int gap = COLUMNS ? 2 : 16; gap > 0; gap /= 2)
            x = max(x, __shfl_xor_sync(~0U, x, gap));
        return x;
    }

    __device__ unsigned sum(unsigned x) const
    {
        for (int gap = COLUMNS ? 2 : 16; gap > 0; gap /= 2)
            x += __shfl_xor_sync(~0U, x, gap);
        return x;
    }
};
using rows = team_of<false>;
using columns = team_of<true>;

// The fewest threads that can hold a line, or else the most that it can have.
template <typename Team> Team team_for(size_t K, unsigned cluster)
{
    size_t in_block = SPLITTERS / (Team::STRIDED ? FEWEST_COLUMNS : 1);
    int shift = Team::STRIDED ? 2 : 5;
    while ((size_t)HELD << shift < K && 1UL << shift < in_block * cluster)
        shift++;
    unsigned blocks = 1UL << shift > in_block ? cluster : 1;
    return {shift, blocks, blocks * SPLITTERS >> shift};
}
