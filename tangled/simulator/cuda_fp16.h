// Tangled from chapters/92-simulator.nw; edit that file.
// The simulator's stand-in for CUDA's conversions of half precision.
#pragma once
#include "simulator/device.h"

struct __half2 {
    unsigned short x, y;
};

UNWATCHED inline unsigned short sim_to_half(float x)
{
    int sign = __builtin_signbit(x) ? 0x8000 : 0;
    if (!(fabsf(x) < 65520))
        return x != x ? 0x7fff : sign | 0x7c00;
    int exponent = fabsf(x) < 0x1p-14F ? -14 : ilogbf(x);
    int fraction = (int)rintf(ldexpf(fabsf(x), 10 - exponent));
    return sign | ((exponent + 14) * 1024 + fraction);
}

UNWATCHED inline float sim_from_half(unsigned short bits)
{
    int field = bits / 1024 % 32, fraction = bits % 1024;
    float size = field == 31  ? (fraction ? NAN : INFINITY)
                 : field == 0 ? (float)fraction * 0x1p-24F
                              : ldexpf((float)(1024 + fraction), field - 25);
    return bits & 0x8000 ? -size : size;
}

inline __half2 __floats2half2_rn(float x, float y)
{
    return {sim_to_half(x), sim_to_half(y)};
}

inline float2 __half22float2(__half2 h)
{
    return {sim_from_half(h.x), sim_from_half(h.y)};
}
