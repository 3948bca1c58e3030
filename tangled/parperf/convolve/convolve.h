// Tangled from the chapter conv2d; edit that.
// What the convolution's files share.
#pragma once
#include "parperf/core/core.h"
#include "parperf/convolve/pp_convolve.h"

struct convolution {
    long rows, columns, k;
    const int32_t *m, *filter;
    int32_t *c;
    long ld_m, ld_c; // from one row to the next
};

// No sum of inputs up to this magnitude can overflow.
static inline uint32_t safe_magnitude(const struct convolution *v)
{
    int64_t total = 0;
    for (long e = 0; e < v->k * v->k && total <= INT32_MAX; e++)
        total += v->filter[e] < 0 ? -(int64_t)v->filter[e] : v->filter[e];
    return INT32_MAX / (total ? total : 1);
}

// Adding `safe` moves the safe inputs to between 0 and 2 safe, and all others,
// as unsigned numbers, above that. So one running maximum watches both signs.
ANYWHERE uint32_t farther(uint32_t farthest, int32_t x, uint32_t safe)
{
    return (uint32_t)x + safe > farthest ? (uint32_t)x + safe : farthest;
}

ANYWHERE int32_t if_it_fits(__int128 sum)
{
    return sum > INT32_MAX || sum < -INT32_MAX ? PP_NO_SUM : (int32_t)sum;
}

ANYWHERE int32_t exact_sum(const struct convolution *v, long i, long j,
                           const int32_t *filter, long k)
{
    __int128 sum = 0;
    for (long e = 0; e < k * k; e++) {
        long y = i + e / k - k / 2, x = j + e % k - k / 2;
        if (y >= 0 && y < v->rows && x >= 0 && x < v->columns)
            sum += (__int128)v->m[y * v->ld_m + x] * filter[e];
    }
    return if_it_fits(sum);
}

// pp_convolve, with strips of 2 or 4 rows. This needs CUDA.
C_LINKAGE pp_status pp_convolve_strips(const pp_gpu *, struct convolution,
                                       int rows);
