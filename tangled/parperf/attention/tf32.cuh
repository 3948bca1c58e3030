// Tangled from the chapter flash-attention; edit that.
// The products of floats as they lie, each from three of TF32.
#pragma once
#include "parperf/attention/warps.cuh"

template <int N> struct tf32_pair {
    unsigned high[N], low[N];

    __device__ void set(int e, float x)
    {
        constexpr float LIFT = 0x1p12F;
        float rounded = fmaf(x, -8192 * LIFT, x * (8193 * LIFT));
        high[e] = __float_as_uint(rounded);
        low[e] = __float_as_uint(fmaf(x, LIFT, -rounded));
    }
};

// Adds to four sums of high parts, and to four of the small products.
static __device__ inline void three_products(float *large, float *small,
                                             const tf32_pair<4> &a,
                                             const tf32_pair<2> &b)
{
    auto four = [](const unsigned *x) { return uint4{x[0], x[1], x[2], x[3]}; };
    mma<TF32>(small, four(a.low), {b.high[0], b.high[1]});
    mma<TF32>(large, four(a.high), {b.high[0], b.high[1]});
    mma<TF32>(small, four(a.high), {b.low[0], b.low[1]});
}

template <int N> __device__ tf32_pair<N> cut_all(const unsigned (&bits)[N])
{
    tf32_pair<N> pair;
    for (int e = 0; e < N; e++)
        pair.set(e, __uint_as_float(bits[e]));
    return pair;
}

template <int D, int KEYS, int WARPS = 4>
struct warp_tf32 : shape<float, D, D, WARPS, KEYS, false> {
    using S = typename warp_tf32::shape;
    static constexpr double MERGING = D == 32 ? 2 : 0.8; // its steps are slow

    // the scores in TF32
    static __device__ void score(float (&s)[KEYS / 2], const uint4 *q,
                                 const uint4 *k)
    {
        int line = threadIdx.x % 16, mine = threadIdx.x / 32 * 16 + line,
            piece = threadIdx.x / 16 % 2;
        for (float &score : s)
            score = -0.F; // to which anything can be added unchanged
#pragma unroll 1
        for (int run = 0; run < D / 4; run += PIECES) {
            tf32_pair<4> a[4];
#pragma unroll
            for (int at = 0; at < 4; at++) {
                uint4 x = load_matrices(
                    q + place<S::QUERIES>(0, run + 2 * at, mine, piece));
                a[at] = cut_all<4>({x.x, x.y, x.z, x.w});
            }
#pragma unroll
            for (int j = 0; j < KEYS; j += 16) {
                float large[8] = {}, small[8] = {};
#pragma unroll
                for (int at = 0; at < 4; at++) {
                    uint4 y = load_matrices(
                        k + place<KEYS>(j, run + 2 * at, line, piece));
                    three_products(large, small, a[at], cut_all<2>({y.x, y.z}));
                    three_products(large + 4, small + 4, a[at],
                                   cut_all<2>({y.y, y.w}));
                }
                for (int e = 0; e < 8; e++) {
                    // 2^-24 of the sum. An overflow gives NaN, where minus
                    // infinity would pass for a masked score.
                    float sum = large[e] + small[e];
                    s[j / 2 + e] += fmaf(sum, 0x1p-24F - 1, sum);
                }
            }
        }
    }

    static __device__ void weigh(float (&s)[KEYS / 2], softmax<float> &x)
    {
        ::weigh(s, x);
    }

    // the PV product in TF32
    static __device__ void add_pv(float (&total)[D / 2], const float *rescale,
                                  const float (&s)[KEYS / 2], const uint4 *v)
    {
        int column = threadIdx.x % 32 / 4, key = threadIdx.x % 4 * 2;
#pragma unroll
        for (int run = 0; run < KEYS; run += 32) {
            tf32_pair<4> a[4];
            for (int e = 0; e < 16; e++)
                a[e / 4].set(e % 2 * 2 + e / 2 % 2, s[run / 2 + e]);
#pragma unroll
            for (int t = 0; t < D; t += 8) {
                float large[4] = {}, small[4] = {};
#pragma unroll
                for (int at = 0; at < 4; at++) {
                    tf32_pair<2> b;
                    for (int e = 0; e < 2; e++)
                        b.set(e,
                              ((const float *)(v +
                                               place<KEYS>(
                                                   run + 8 * at, t / 4, key + e,
                                                   column / 4)))[column % 4]);
                    three_products(large, small, a[at], b);
                }
                for (int e = 0; e < 4; e++)
                    total[t / 2 + e] =
                        fmaf(large[e] + small[e], 0x1p-24F,
                             total[t / 2 + e] * (run ? 1 : rescale[e / 2]));
            }
        }
    }
};
