// Tangled from the chapter training; edit that.
// A warp's 16 own lines, as the tensor cores lay them out.
#pragma once
#include "parperf/attention/backward/sweeps.cuh"
#include "parperf/attention/strips.cuh"

struct strip {
    unsigned head, line0, n; // the last is the head's number of keys
    note own[2];
};

template <bool OF_KEYS, bool CUT>
__device__ strip strip_at(const sweeps &g, unsigned head, unsigned line0)
{
    strip at = {head, line0, length_of(g.h, head), {}};
    for (int row = 0; row < 2 && (CUT || !OF_KEYS); row++)
        at.own[row] =
            note_at(g.notes_of(OF_KEYS, head, line0 + row_of(2 * row)));
    return at;
}

// The note of the column of a lane's element e.
static __device__ inline note note_for(const float *notes, int e)
{
    auto field = [&](int number) {
        float2 two =
            *(const float2 *)(notes + (number * NOTED + column_of(e & ~1)));
        return e % 2 ? two.y : two.x;
    };
    return {{field(0)}, field(1), field(2), field(3)};
}

template <bool OF_KEYS, bool CUT, int N>
__device__ void find_weights(float (&s)[N], const sweeps &g, const strip &at,
                             unsigned first, const float *others)
{
    float factor[2];
    for (int row = 0; row < 2; row++)
        factor[row] =
            fmaxf((CUT ? at.own[row].unit : 1) * (float)g.h.scale, 0x1p-100F);
    if (CUT)
        for (int e = 0; e < N; e++)
            s[e] *= note_for(others, e).unit;
    // apply the bias, and hide what cannot be seen
    if (g.h.mask) {
        add_bias<float, OF_KEYS>(s, factor, g.h, at.head, at.line0, first);
        factor[0] = factor[1] = 1;
    }
    auto is_seen = [&](unsigned own, unsigned other) {
        unsigned i = OF_KEYS ? other : own, j = OF_KEYS ? own : other;
        return j < at.n && (!g.h.causal || j <= i);
    };
    if (OF_KEYS ? !is_seen(at.line0 + 15, first)
                : !is_seen(at.line0, first + 2 * N - 1)) {
#pragma unroll
        for (int e = 0; e < N; e++)
            if (!is_seen(at.line0 + row_of(e), first + column_of(e)))
                s[e] = -INFINITY;
    }
#pragma unroll
    for (int e = 0; e < N; e++) {
        note query = OF_KEYS ? note_for(others, e) : at.own[e / 2 % 2];
        float x = s[e] * factor[e / 2 % 2] - query.log_sum;
        s[e] = two_to(!CUT && x > -query.slack ? 0 : x) * query.share;
    }
}

template <bool OF_KEYS, bool CUT, int N>
__device__ void find_gradients(float (&dp)[N], const float (&p)[N],
                               const strip &at, const float *others)
{
#pragma unroll
    for (int e = 0; e < N; e++) {
        note own = at.own[e / 2 % 2],
             other = OF_KEYS || CUT ? note_for(others, e) : own;
        note query = OF_KEYS ? other : own, key = OF_KEYS ? own : other;
        dp[e] = p[e] * (dp[e] * (CUT ? key.share : 1) - query.delta) *
                (CUT ? other.unit : 1);
    }
}

// Returns a bit for each of the lane's rows that is not finite.
template <int N>
__device__ unsigned put_totals(const sweeps &g, int which, unsigned split,
                               unsigned matrix, unsigned line0,
                               const float (&total)[N])
{
    extent all = extent_of(&g, which);
    float scale = which == DV ? 1 : (float)(g.h.scale * M_LN2);
    bool pairs = g.of[which].aligned;
    unsigned spoilt = 0;
#pragma unroll
    for (int r = 0; r < 4; r += 2) {
        float *to = g.row_for(which, split, matrix, line0 + row_of(r)) +
                    column_of(0),
              zero = 0;
        int left = line0 + row_of(r) < all.rows
                       ? (int)(all.columns - column_of(0))
                       : 0;
#pragma unroll
        for (int e = r, t = 0; e < N; e += 4, t += 8) {
            float a = total[e] * scale, b = total[e + 1] * scale;
            zero += 0 * a, zero += 0 * b;
            if (pairs && t < left)
                *(float2 *)(to + t) = {a, b};
            if (!pairs && t < left)
                to[t] = a;
            if (!pairs && t + 1 < left)
                to[t + 1] = b;
        }
        spoilt |= (unsigned)(zero != 0) << row_of(r);
    }
    return spoilt;
}
