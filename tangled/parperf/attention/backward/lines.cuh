// Tangled from the chapter training; edit that.
// One line's gradients, by a warp, in plain arithmetic.
#pragma once
#include "parperf/attention/backward/sweeps.cuh"

template <bool OF_KEYS, int AT_ONCE, int C>
__device__ void add_terms(float (&dx)[C], float (&dy)[C], const sweeps &g,
                          unsigned head, unsigned line, uint2 range,
                          float *dbias)
{
    side_of<OF_KEYS> own(g, head);
    side_of<!OF_KEYS> others(g, head);
    sight<float> seen(g.h, head);
    float own_x[C], own_y[C], x[AT_ONCE][C], y[AT_ONCE][C], bias[AT_ONCE];
    read_row(own_x, own.x, line), read_row(own_y, own.y, line);
    for (unsigned first = range.x; first < range.y; first += AT_ONCE) {
        note queries[AT_ONCE];
        // load a few of the others, with their biases and notes
#pragma unroll
        for (unsigned e = 0; e < AT_ONCE; e++) {
            unsigned other = min(first + e, range.y - 1);
            unsigned i = OF_KEYS ? other : line, j = OF_KEYS ? line : other;
            read_row(x[e], others.x, other), read_row(y[e], others.y, other);
            bias[e] = first + e < range.y ? seen.bias(i, j) : -INFINITY;
            queries[e] = note_at(g.notes_of(false, head, i));
        }
#pragma unroll
        for (unsigned e = 0; e < AT_ONCE; e++) {
            float s = score_of(dot(own_x, x[e]), (float)g.h.scale, bias[e]);
            float dp = dot(own_y, y[e]), p, ds;
            note query = queries[e];
            // from the score s and dp, find p and ds
            float exponent = s - query.log_sum;
            p = two_to(exponent > -query.slack ? 0 : exponent) * query.share;
            ds = p * (dp - query.delta);
            bool hidden = bias[e] == -INFINITY;
            for (int c = 0; c < C && !hidden; c++)
                dx[c] += ds * x[e][c], dy[c] += p * y[e][c];
            if (dbias && threadIdx.x % 32 == 0 && first + e < range.y)
                g.put_bias_gradient(dbias + first + e, hidden ? 0 : ds);
        }
    }
}

// A sweep of queries must have only one member.
template <bool OF_KEYS, int C, int OWN, int TILE>
__device__ void sweep_line(const sweeps &g, const sweep &t, unsigned line,
                           bool with_bias)
{
    if (line >= (OF_KEYS ? g.h.n : g.h.m))
        return;
    float total_x[C] = {}, total_y[C] = {};
    float *dbias =
        with_bias ? g.row_for(DBIAS, t.bias_part, t.matrix, line) : NULL;
    for (unsigned e = t.first; e < t.end; e++) {
        uint2 range = range_of<OWN, TILE>(g, t, t.head(g, e));
        for (; range.x < range.y; range.x += 64) { // short sums round less
            float dx[C] = {}, dy[C] = {};
            add_terms<OF_KEYS, (OWN > 8 ? 1
                                : C > 4 ? 4
                                        : 8)>(
                dx, dy, g, t.head(g, e), line,
                {range.x, min(range.x + 64, range.y)}, dbias);
            for (int c = 0; c < C; c++)
                total_x[c] += dx[c], total_y[c] += dy[c];
        }
    }
    __syncwarp(); // after the stores of any first attempt
    unsigned matrix = OF_KEYS ? t.matrix : t.head(g, t.first);
    for (unsigned c = 0, column = threadIdx.x % 32; c < C; c++, column += 32) {
        if (column < g.h.dk)
            g.row_for(OF_KEYS ? DK : DQ, t.split, matrix, line)[column] =
                total_x[c] * (float)(g.h.scale * M_LN2);
        if (OF_KEYS && column < g.h.dv)
            g.row_for(DV, t.split, matrix, line)[column] = total_y[c];
    }
}
