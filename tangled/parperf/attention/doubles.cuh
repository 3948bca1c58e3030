// Tangled from the chapter flash-attention; edit that.
// The products of doubles.
#pragma once
#include "parperf/attention/warps.cuh"

static __device__ inline void mma_8x8x4(double *d, double a, double b)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 "
        "{%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+d"(d[0]), "+d"(d[1])
        : "d"(a), "d"(b));
#else
    (void)d, (void)a, (void)b;
#endif
}

template <bool WHOLE>
__device__ void mma_doubles(double *d, double2 upper, double2 lower, double2 b)
{
    if constexpr (WHOLE) {
        asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
            "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
            : "d"(upper.x), "d"(lower.x), "d"(upper.y), "d"(lower.y), "d"(b.x),
              "d"(b.y));
    } else {
        mma_8x8x4(d, upper.x, b.x), mma_8x8x4(d + 2, lower.x, b.x);
        mma_8x8x4(d, upper.y, b.y), mma_8x8x4(d + 2, lower.y, b.y);
    }
}

template <int D, int WARPS, int KEYS, bool WHOLE>
struct warp_doubles : shape<double, D, (D < 128 ? D : 128), WARPS, KEYS> {
    using S = typename warp_doubles::shape;

    static __device__ void score(double (&s)[KEYS / 2], const uint4 *q,
                                 const uint4 *k)
    {
        int line = threadIdx.x % 32 / 4, mine = threadIdx.x / 32 * 16 + line;
        int piece = threadIdx.x % 4 / 2 * 4, half = threadIdx.x % 2;
#pragma unroll
        for (int turn = 0; turn < D / 8; turn++) {
            int at = turn / 2 * PIECES + turn % 2 * 2;
            auto load = [&](const uint4 *tile, auto place, int line0, int own) {
                auto *x = (const double *)tile + half;
                return double2{x[2 * place(line0, at, own, piece)],
                               x[2 * place(line0, at + 1, own, piece)]};
            };
            double2 upper = load(q, place<S::QUERIES>, 0, mine);
            double2 lower = load(q, place<S::QUERIES>, 8, mine);
            for (int j = 0; j < KEYS; j += 8)
                mma_doubles<WHOLE>(s + j / 2, upper, lower,
                                   load(k, place<KEYS>, j, line));
        }
    }

    static __device__ void weigh(double (&s)[KEYS / 2], softmax<double> &x)
    {
        double w[KEYS / 2];
        if (weigh_hopefully(w, s, x))
            memcpy(s, w, sizeof w);
        else
            ::weigh(s, x);
    }

    // the PV product of doubles
    static __device__ void add_pv(double (&total)[S::DV / 2],
                                  const double *rescale,
                                  const double (&s)[KEYS / 2], const uint4 *v)
    {
        if (__any_sync(~0U, rescale[0] != 1 || rescale[1] != 1))
            for (int e = 0; e < S::DV / 2; e++)
                total[e] *= rescale[e / 2 % 2];
        int column = threadIdx.x % 32 / 4, key = threadIdx.x % 4 * 2;
#pragma unroll
        for (int j = 0; j < KEYS; j += 8)
#pragma unroll
            for (int t = 0; t < S::DV; t += 8) {
                auto one = [&](int line) {
                    const uint4 *piece =
                        v + place<KEYS>(j, t / 2, line, column / 2);
                    return ((const double *)piece)[column % 2];
                };
                const double *w = s + j / 2;
                mma_doubles<WHOLE>(total + t / 2, {w[0], w[1]}, {w[2], w[3]},
                                   {one(key), one(key + 1)});
            }
    }
};
