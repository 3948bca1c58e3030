// Tangled from the chapter training; edit that.
// Which block owns which lines, and where its sums go.
#pragma once
#include "parperf/attention/backward/backward.h"
#include "parperf/attention/tasks.cuh"

struct note {
    union {
        float slack; // see below
        float unit;  // instead, once its row of q or k has been cut
    };
    float log_sum; // to base two
    float share;   // multiplies its row of dr or v
    float delta;
};
constexpr int NOTED = 64; // lines

static __device__ inline note note_at(const float *x)
{
    return {{x[0]}, x[NOTED], x[2L * NOTED], x[3L * NOTED]};
}

struct sweeps : backward {
    operand x[2], y[2]; // of the queries, and of the keys
    float *notes[2], *partial[GRADIENTS];
    float *plain_notes; // of the queries, as if nothing had been cut
    unsigned parts[GRADIENTS];
    float *verdicts; // NULL unless there are halves
    bool adds_bias;  // to zeros; or else each element is written once

    // The head is one of queries.
    __device__ float *notes_of(bool keys, unsigned head, unsigned line) const
    {
        size_t before =
            keys ? head / h.group * noted_lines(h.n) : head * noted_lines(h.m);
        return notes[keys] + 4 * (before + line - line % NOTED) + line % NOTED;
    }

    // The most that any query asks of the keys' units, and the largest unit.
    __device__ float *verdict_of(unsigned head) const
    {
        return verdicts + 1 + 2UL * (head / h.group);
    }

    __device__ bool is_fit(unsigned head) const
    {
        return verdicts && verdict_of(head)[0] * verdict_of(head)[1] <= 1;
    }

    __device__ void put_bias_gradient(float *to, float ds) const
    {
        if (adds_bias)
            atomicAdd(to, ds);
        else
            *to = ds;
    }

    __device__ float *gradient(int which) const
    {
        return which == DQ ? dq : which == DK ? dk : which == DV ? dv : dbias;
    }

    __device__ float *row_for(int which, unsigned part, unsigned matrix,
                              unsigned row) const
    {
        if (parts[which] == 1)
            return gradient(which) + offset_of(of[which], matrix, row);
        extent all = extent_of(this, which);
        return partial[which] +
               (((size_t)part * all.count + matrix) * all.rows + row) *
                   all.columns;
    }
};

struct sweep {
    bool of_keys;
    unsigned matrix, line0; // a head of keys or a plane; its first own line
    unsigned split, bias_part, first, end; // the last two are members

    __device__ unsigned head(const sweeps &g, unsigned member) const
    {
        return of_keys ? matrix * g.h.group + member
                       : matrix * g.plane_step + member * g.sharer_step;
    }

    __device__ sweep only(unsigned member) const
    {
        return {of_keys, matrix, line0, split, bias_part, member, member + 1};
    }
};

template <int OWN> ANYWHERE unsigned sweeps_of_keys(const sweeps &g)
{
    return g.h.count / g.h.group * ((g.h.n + OWN - 1) / OWN) * g.parts[DK];
}

template <int OWN> ANYWHERE unsigned sweeps_in(const sweeps &g)
{
    return sweeps_of_keys<OWN>(g) +
           g.planes * ((g.h.m + OWN - 1) / OWN) * g.parts[DQ] * g.parts[DBIAS];
}

// Under a causal mask, the longest of each band of heads come first.
template <int OWN> __device__ sweep sweep_of(const sweeps &g, unsigned number)
{
    unsigned before = sweeps_of_keys<OWN>(g), parts = g.parts[DBIAS];
    if (number < before) {
        uint2 tile = tile_in_bands(number / g.parts[DK], g.h.count / g.h.group,
                                   (g.h.n - 1) / OWN + 1, 16);
        return {true, tile.y, tile.x * OWN, number % g.parts[DK],
                0,    0,      g.h.group};
    }
    unsigned rest = (number - before) / g.parts[DQ], part = rest % parts,
             across = (g.h.m - 1) / OWN + 1;
    uint2 tile = tile_in_bands(rest / parts, g.planes, across, 16);
    unsigned each = (g.sharers - 1) / parts + 1;
    return {false,
            tile.y,
            (across - 1 - tile.x) * OWN,
            (number - before) % g.parts[DQ],
            part,
            part * each,
            min((part + 1) * each, g.sharers)};
}

// The range of the other side's lines that a sweep meets in a head.
template <int OWN, int TILE>
__device__ uint2 range_of(const sweeps &g, const sweep &t, unsigned head)
{
    unsigned n = length_of(g.h, head), first = 0,
             end = min(n, keys_seen(&g.h, t.line0 + OWN - 1));
    if (t.of_keys)
        first = g.h.causal && t.line0 < n ? t.line0 : 0,
        end = t.line0 < n ? g.h.m : 0;
    unsigned parts = g.parts[t.of_keys ? DK : DQ];
    unsigned each =
        ((end - first + TILE - 1) / TILE + parts - 1) / parts * TILE;
    return {first + t.split * each, min(first + (t.split + 1) * each, end)};
}

template <bool KEYS> struct side_of {
    matrix<float> x, y;

    __device__ side_of(const sweeps &g, unsigned head)
        : x(KEYS ? keys_of<float>(g.h, head) : queries_of<float>(g.h, head)),
          y(KEYS ? values_of<float>(g.h, head)
                 : matrix<float>{g.dr + offset_of(g.of_dr, head, 0),
                                 g.of_dr.row, g.h.m, g.h.dv})
    {
    }
};

// Finds the working space, and clears the sums of the bias if it must.
void pp_take_notes(pp_call *, sweeps &, bool cut);
void pp_sweep_in_halves(pp_call *, const sweeps &);
void pp_sweep_in_tf32(pp_call *, sweeps);
