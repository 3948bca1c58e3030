// Tangled from the chapter sim-arithmetic; edit that.
// Floats and their bits, in forms that the compiler can vectorise.
#pragma once
#include "gpusim/base/base.h"
#include <float.h>
#include <math.h>

#define VIEW_AS(name, To, From)   \
    INLINED To name(From x)       \
    {                             \
        To y;                     \
        memcpy(&y, &x, sizeof y); \
        return y;                 \
    }
VIEW_AS(as_float, float, uint32_t)
VIEW_AS(as_bits, uint32_t, float)
VIEW_AS(as_double, double, uint64_t)
VIEW_AS(as_long, uint64_t, double)

// On a GPU every NaN that a float operation makes has the same bits.
INLINED float tidy(float x)
{
    return x == x ? x : __builtin_nanf("0x3fffff");
}

INLINED float flush(float x)
{
    return fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

INLINED float from_half(uint32_t h)
{
    uint32_t size = h & 0x7fff, bias = size >= 0x7c00 ? 224 : 112;
    uint32_t bits = size < 0x400 ? as_bits((float)(int)size * 0x1p-24F)
                                 : (size << 13) + (bias << 23);
    return tidy(as_float(bits | (h & 0x8000) << 16));
}

INLINED uint32_t to_half(float x)
{
    uint32_t size = as_bits(x) & INT32_MAX;
    uint32_t h = size < 113U << 23
                     ? as_bits(as_float(size) + 0.5F) - as_bits(0.5F)
                     : (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    return x != x ? 0x7fff : MIN(h, 0x7c00) | (as_bits(x) >> 16 & 0x8000);
}

INLINED uint32_t to_bfloat(float x)
{
    return x != x ? 0x7fff
                  : (as_bits(x) + 0x7fff + (as_bits(x) >> 16 & 1)) >> 16;
}

INLINED float to_odd(double x)
{
    float near = (float)x;
    return as_float((as_bits(near) - (fabsf(near) > fabs(x))) | (near != x));
}

INLINED float fma_down(float a, float b,
                       float c) // the maths library's expf uses it
{
    double product = (double)a * b, sum = product + c, from_c = sum - product;
    double lost = (product - (sum - from_c)) + (c - from_c);
    float near = (float)(sum == 0 ? -(-product - c) : sum);
    int32_t over = (near > sum) | ((near == sum) & (lost < 0));
    return as_float(as_bits(near) +
                    ((int32_t)as_bits(near) < 0 ? over : -over));
}

INLINED float fma_flushed(float a, float b, float c)
{
    a = flush(a), b = flush(b), c = flush(c);
    float y = fmaf(a, b, c); // whether it is tiny is decided at full precision
    return fabsf(fmaf(a, 2 * b, 2 * c)) < 2 * FLT_MIN ? copysignf(0, y)
                                                      : flush(y);
}

INLINED int32_t to_int(float x)
{
    int32_t n = (int32_t)(x > -0x1p31F ? (x < 0x1p31F ? x : 0) : -0x1p31F);
    return x != x ? 0 : x >= 0x1p31F ? INT32_MAX : n;
}

INLINED float least(float a, float b)
{
    return a != a   ? b
           : a == b ? as_float(as_bits(a) | as_bits(b))
           : b < a  ? b
                    : a;
}

INLINED float power_of_2(float x)
{
    double kept = x > -160 ? (x < 130 ? x : 130) : -160, whole = rint(kept);
    double t = (kept - whole) * M_LN2, sum = 1;
#pragma GCC unroll 10
    for (int n = 10; n > 0; n--)
        sum = fma(sum * t, 1.0 / n, 1);
    return x != x
               ? x
               : (float)(sum * as_double(as_long(whole + 0x1p52 + 1023) << 52));
}

INLINED float logarithm_2(float x)
{
    uint64_t shifted = as_long(x) + (as_long(1) - as_long(M_SQRT1_2));
    double whole = as_double(shifted >> 52 | as_long(0x1p52)) - (0x1p52 + 1023);
    double m = as_double((shifted & ~0ULL >> 12) + as_long(M_SQRT1_2));
    double t = (m - 1) / (m + 1), sum = 0;
#pragma GCC unroll 8
    for (int n = 15; n > 0; n -= 2)
        sum = fma(sum, t * t, 2 * M_LOG2E / n);
    float y = (float)fma(sum, t, whole);
    return x == 0 ? -INFINITY : x == INFINITY ? x : x > 0 ? y : NAN;
}
