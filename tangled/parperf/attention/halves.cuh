// Tangled from the chapter flash-attention; edit that.
// Floats as scaled pairs of halves.
#pragma once
#include "parperf/core/core.h"
#include <cuda_fp16.h>
#include <string.h>

static __device__ inline unsigned bits_of(__half2 pair)
{
    unsigned bits;
    memcpy(&bits, (void *)&pair, sizeof bits);
    return bits;
}

static __device__ inline float unit_of(float x)
{
    unsigned exponent = __float_as_uint(x) & 0x7f800000;
    return fmaxf(__uint_as_float(exponent), 0x1p-112F); // 2^14 / it is finite
}

constexpr float LIFTED = 0x1p15F;

static __device__ inline void cut_pair(float x, float y, unsigned &high,
                                       unsigned &low)
{
    __half2 h = __floats2half2_rn(x, y);
    high = bits_of(h);
    low = bits_of(__floats2half2_rn(x - __low2float(h), y - __high2float(h)));
}

// Calls multiply(a, b) for the parts to be multiplied. Part 0 is the high one.
template <int PARTS, typename Multiply>
__device__ __forceinline__ void each_product(Multiply multiply)
{
    if constexpr (PARTS == 2)
        multiply(0, 1), multiply(1, 0);
    multiply(0, 0);
}

template <int PARTS, int N>
__device__ void pack_weights(unsigned (&p)[PARTS][N], const float *s)
{
#pragma unroll
    for (int e = 0; e < 2 * N; e += 2) {
        if constexpr (PARTS == 1)
            p[0][e / 2] = bits_of(__floats2half2_rn(s[e], s[e + 1]));
        else
            cut_pair(s[e] * LIFTED, s[e + 1] * LIFTED, p[0][e / 2],
                     p[1][e / 2]);
    }
}

// 2^14 over the unit of x, from its exponent.
static __device__ inline float lift_for(float x)
{
    return __uint_as_float(((2U * 127 + 14) << 23) -
                           __float_as_uint(unit_of(x)));
}

ANYWHERE unsigned team_for(unsigned d) // with eight elements for each lane
{
    unsigned team = 1;
    while (8 * team < d)
        team *= 2;
    return team;
}

static __device__ inline void cut_eight(const float (&x)[8], uint4 &high,
                                        uint4 &low)
{
    cut_pair(x[0], x[1], high.x, low.x), cut_pair(x[2], x[3], high.y, low.y);
    cut_pair(x[4], x[5], high.z, low.z), cut_pair(x[6], x[7], high.w, low.w);
}

static __device__ inline void read_eight(float (&x)[8], const float *from,
                                         int left)
{
    if (left >= 8 && (uintptr_t)from % 16 == 0) {
        float4 both[] = {((const float4 *)from)[0], ((const float4 *)from)[1]};
        memcpy(x, both, sizeof both);
    } else {
        for (int e = 0; e < 8; e++)
            x[e] = e < left ? from[e] : 0;
    }
}
