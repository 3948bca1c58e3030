// Tangled from the chapter julia; edit that.
// One pixel of the Julia set, with every operation rounded by itself.
#pragma once
#include "basics/base.h"
#include "basics/random.h"

#ifdef __CUDA_ARCH__
#define product(a, b) __fmul_rn(a, b)
#else
#define product(a, b) ((a) * (b))
#endif
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#elif !defined __cplusplus
#pragma GCC optimize("fp-contract=off")
#endif

enum { LIMIT = 200 };

// The step at which z escapes, counting from zero; or `limit` if it does not.
ANYWHERE int escape_time(float a, float b, int limit)
{
    for (int step = 0; step < limit; step++) {
        float next_a = (product(a, a) - product(b, b)) + -0.8F;
        b = product(2 * a, b) + 0.156F;
        a = next_a;
        if (product(a, a) + product(b, b) > 1000)
            return step;
    }
    return limit;
}

ANYWHERE float coordinate(size_t pixel, size_t d)
{
    float h = (float)(d >> 1);
    return 1.5F * (h - (float)pixel) / h;
}

ANYWHERE int survives(size_t x, size_t y, size_t d)
{
    return escape_time(coordinate(x, d), coordinate(y, d), LIMIT) == LIMIT;
}
