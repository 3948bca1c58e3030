// Tangled from the chapter tensor-gemm; edit that.
// Scaling the matrices, and writing them in a tensor core's format.
#pragma once
#include "parperf/gemm/tensor/thresholds.cuh"

constexpr int SPLITTERS = 512; // threads in a block

template <bool COLUMNS> struct team {
    static constexpr int STRIDED = COLUMNS, LINES = COLUMNS ? 8 : 4;
    static constexpr int RUN = COLUMNS ? 8 : 4; // adjacent terms
    static constexpr int ACROSS = COLUMNS ? 4 : SPLITTERS / LINES; // threads
    static constexpr int JUMP = SPLITTERS / LINES * RUN; // to its next run
    static constexpr int TURN = 16 / RUN * JUMP;
};
using rows = team<false>;
using columns = team<true>;

template <typename Team>
__device__ void read_sixteen(float *x, const float *line, size_t stride,
                             unsigned k0, unsigned K)
{
    auto place = [](int e) {
        return e / Team::RUN * Team::JUMP + e % Team::RUN;
    };
    const float *from = line + k0 * stride;
    if (k0 + place(15) < K)
        for (int e = 0; e < 16; e++)
            x[e] = from[place(e) * stride];
    else
        for (int e = 0; e < 16; e++)
            x[e] = k0 + place(e) < K ? from[place(e) * stride] : 0;
}

template <typename Format, typename Team>
__device__ void split_lines(const parts &g, bool of_b, size_t block,
                            tally *tallies)
{
    // find this thread's line, and its place among those who share it
    const side s = of_b ? g.b : g.a;
    unsigned t = threadIdx.x, bunch = t / Team::ACROSS,
             mine = bunch % Team::LINES;
    unsigned place = bunch / Team::LINES * Team::ACROSS + t % Team::ACROSS;
    size_t line = block * Team::LINES + mine;
    size_t stride = Team::STRIDED ? s.term_step : 1;
    const float *from = s.at(line, 0);
    unsigned first = place * Team::RUN,
             end = line < s.lines ? g.steps * STEP : 0;
    float x[16];
    unsigned top = 0, turns = 0;
    for (unsigned k = first; k < end; k += Team::TURN, turns++) {
        read_sixteen<Team>(x, from, stride, k, g.K);
        for (float y : x)
            top = max(top, (unsigned)__float_as_int(fabsf(y)));
    }
    atomicMax(&tallies[mine].top, top);
    __syncthreads();
    top = tallies[mine].top;
    // find the shift from the bits of the largest element, top
    int shift = min(14 + 127 - (int)(top >> 23), 127);
    float scale = power_of_two(shift);
    unsigned large = 0, tiny = 0, nonzero = 0;
    for (unsigned turn = turns; turn-- > 0;) {
        unsigned k = first + turn * Team::TURN;
        if (turn + 1 < turns)
            read_sixteen<Team>(x, from, stride, k, g.K);
        // scale, count and store the sixteen
        for (float &y : x) {
            bool zero = y == 0;
            y *= scale;
            large += fabsf(y) >= 0x1p6F;
            tiny += !zero && fabsf(y) < 0x1p-3F;
            nonzero += !zero;
        }
#pragma unroll
        for (int e = 0; e < 16; e += Team::RUN, k += Team::JUMP)
            if (k < end)
                Format::template store<Team::RUN>(s, line, k, x + e);
    }
    // add this line to the census
    tally &all = tallies[mine];
    atomicAdd(&all.large, large);
    atomicAdd(&all.nonzero, nonzero);
    if (tiny)
        atomicAdd(&all.tiny, tiny);
    __syncthreads();
    if (first == 0 && line < s.lines) {
        s.shifts[line] = shift;
        s.thresholds[line] = threshold_of(all, g, of_b);
        if (top == INFINITE_BITS)
            g.found->infinite = 1;
        if (top > 0 && top < INFINITE_BITS) {
            if (all.tiny)
                g.found->tiny = 1;
            if (all.large < 16)
                g.found->few = 1;
            atomicMax(&g.found->weakness[of_b], g.K - all.large + all.tiny);
        }
    }
}

template <typename Format>
__global__ void __launch_bounds__(SPLITTERS) split_both(parts g, unsigned of_b)
{
    __shared__ tally tallies[columns::LINES];
    if (threadIdx.x < columns::LINES)
        tallies[threadIdx.x] = {};
    __syncthreads();
    bool b = blockIdx.x < of_b;
    size_t block = b ? blockIdx.x : blockIdx.x - of_b;
    if ((b ? g.b : g.a).term_step == 1)
        split_lines<Format, rows>(g, b, block, tallies);
    else
        split_lines<Format, columns>(g, b, block, tallies);
}

template <typename Format> void split(pp_call *call, const parts &g)
{
    auto teams = [](const side &s) {
        return tiles_in(s.lines,
                        s.term_step == 1 ? rows::LINES : columns::LINES);
    };
    size_t of_b = teams(g.b), blocks = of_b + teams(g.a);
    if (pp_ok(call))
        pp_launch(call, split_both<Format>, blocks, SPLITTERS, 0, g, of_b);
}
