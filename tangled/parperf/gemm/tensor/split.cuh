// Tangled from the chapter tensor-gemm; edit that.
// Scaling the matrices, and writing them in a tensor core's format.
#pragma once
#include "parperf/gemm/tensor/teams.cuh"
#include "parperf/gemm/tensor/thresholds.cuh"

template <typename Team>
__device__ void read_held(float *x, Team team, const float *line,
                          unsigned stride, unsigned k, unsigned K)
{
    const float *from = line + (size_t)k * stride;
    size_t jump = (size_t)team.jump() * stride;
    int left = (int)(K - k);
    if (!Team::STRIDED && (K | (uintptr_t)line / 4) % 4 == 0) {
#pragma unroll
        for (int e = 0; e < HELD; e += 4, left -= team.jump(), from += jump) {
            float4 four = {};
            if (left > 0)
                four = __ldg((const float4 *)from);
            memcpy(x + e, &four, sizeof four);
        }
        return;
    }
#pragma unroll
    for (int run = 0; run < HELD; run += Team::RUN, left -= team.jump()) {
        const float *next = from;
        for (int e = 0; e < Team::RUN; e++) {
            x[run + e] = e < left ? __ldg(next) : 0;
            Team::STRIDED ? move_on(next, stride) : (void)next++;
        }
        move_on(from, jump);
    }
}

template <typename Format, typename Team>
__device__ void split_lines(const parts &g, bool of_b, unsigned block,
                            Team team, tally *tallies)
{
    // find this thread's line, and its place among those who share it
    const side s = of_b ? g.b : g.a;
    unsigned t = (block & (team.blocks - 1)) * SPLITTERS + threadIdx.x;
    unsigned bunch = t >> team.across(), mine = bunch & (team.lines - 1);
    unsigned place = t & ((1U << team.across()) - 1);
    bool leads = place % 32 == 0; // the lanes of this warp that have its line
    if (Team::STRIDED)
        place += 4 * (bunch >> (__ffs((int)team.lines) - 1));
    unsigned line =
        (block >> (__ffs((int)team.blocks) - 1)) * team.lines + mine;
    unsigned stride = Team::STRIDED ? s.term_step : 1;
    const float *from = s.at(line, 0);
    unsigned first = place * Team::RUN,
             end = line < s.lines ? g.steps * STEP : 0;
    tally &all = team.tally_of(tallies, mine);
    float x[HELD];
    unsigned top = 0, turns = 0;
    for (unsigned k = first; k < end; k += team.turn(), turns++) {
        read_held(x, team, from, stride, k, g.K);
#pragma unroll
        for (float y : x)
            top = max(top, (unsigned)__float_as_int(fabsf(y)));
    }
    team.sync(); // the tallies have been cleared
    if (top = team.largest(top); leads)
        atomicMax(&all.top, top);
    team.sync();
    top = all.top;
    // find the shift from the bits of the largest element, top
    int shift = min(14 + 127 - (int)(top >> 23), 127);
    float scale = power_of_two(shift);
    unsigned large = 0, tiny = 0, nonzero = 0;
    for (unsigned turn = turns; turn-- > 0;) {
        unsigned k = first + turn * team.turn();
        if (turn + 1 < turns)
            read_held(x, team, from, stride, k, g.K);
        // scale, count and store them
        int left = (int)(end - k);
#pragma unroll
        for (int run = 0; run < HELD;
             run += Team::RUN, k += team.jump(), left -= team.jump()) {
            if (left <= 0)
                continue;
#pragma unroll
            for (int e = run; e < run + Team::RUN; e++) {
                bool zero = x[e] == 0;
                x[e] *= scale;
                large += fabsf(x[e]) >= 0x1p6F;
                tiny += !zero && fabsf(x[e]) < 0x1p-3F;
                nonzero += !zero;
            }
            Format::template store<Team::RUN>(s, line, k, x + run);
        }
    }
    // add this line to the census
    large = team.sum(large), tiny = team.sum(tiny), nonzero = team.sum(nonzero);
    if (leads) {
        atomicAdd(&all.large, large);
        atomicAdd(&all.tiny, tiny);
        atomicAdd(&all.nonzero, nonzero);
    }
    team.sync();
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
__global__ void __launch_bounds__(SPLITTERS, 4)
    split_both(parts g, unsigned of_b, rows by_rows, columns by_columns)
{
    __shared__ tally tallies[MOST_LINES];
    if (threadIdx.x < MOST_LINES)
        tallies[threadIdx.x] = {};
    bool b = blockIdx.x < of_b;
    unsigned block = b ? blockIdx.x : blockIdx.x - of_b;
    if ((b ? g.b : g.a).term_step == 1)
        split_lines<Format>(g, b, block, by_rows, tallies);
    else
        split_lines<Format>(g, b, block, by_columns, tallies);
}

template <typename Format> void split(pp_call *call, const parts &g)
{
    bool in_rows = (g.a.lines > g.b.lines ? g.a : g.b).term_step == 1;
    size_t in_block = HELD * SPLITTERS / (in_rows ? 1 : FEWEST_COLUMNS);
    unsigned cluster = 1;
    while (cluster < 8 && cluster * in_block < g.K)
        cluster *= 2;
    if (cluster > 1 && !has_clusters(call, split_both<Format>))
        cluster = 1;
    rows by_rows = team_for<rows>(g.K, cluster);
    columns by_columns = team_for<columns>(g.K, cluster);
    auto blocks_for = [&](const side &s) {
        auto with = [&](auto team) {
            size_t blocks = tiles_in(s.lines, team.lines) * team.blocks;
            return (unsigned)tiles_in(blocks, cluster) * cluster;
        };
        return s.term_step == 1 ? with(by_rows) : with(by_columns);
    };
    unsigned of_b = blocks_for(g.b);
    launch_in_clusters(call, split_both<Format>, of_b + blocks_for(g.a),
                       cluster, SPLITTERS, g, of_b, by_rows, by_columns);
}
