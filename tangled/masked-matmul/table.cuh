// Tangled from the chapter masked-matmul; edit that.
// What the rungs that use the table have in common.
#pragma once
#include "harness/launch.cuh"
#include "masked-matmul/job.h"

void make_table(float *table, const arrays &, size_t rows, size_t width);

// Do the rows of both X and Y start on 16-byte boundaries?
inline bool is_wide(const arrays &g)
{
    return g.n % 16 == 0 && g.k % 2 == 0;
}

template <bool WIDE>
__device__ uint4 sixteen_bytes(const arrays &g, size_t i, size_t q)
{
    const unsigned char *row = g.x + min(i, g.m - 1) * g.n;
    if (WIDE)
        return *(const uint4 *)&row[min(q, g.n - 16)];
    unsigned w[4] = {};
    for (unsigned e = 0; e < 16; e++)
        if (q + e < g.n)
            w[e / 4] |= (unsigned)row[q + e] << e % 4 * 8;
    return make_uint4(w[0], w[1], w[2], w[3]);
}

static __device__ inline unsigned word_of(const uint4 &v, int w)
{
    return w == 0 ? v.x : w == 1 ? v.y : w == 2 ? v.z : v.w;
}
