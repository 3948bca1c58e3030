// Tangled from the chapter flash-attention; edit that.
// A warp's 16 queries, as the tensor cores lay them out.
#pragma once
#include "parperf/attention/tasks.cuh"

template <typename Real> struct softmax { // of a lane's two rows
    Real factor[2], running_max[2], sum[2], rescale[2];
};

template <typename Real> __device__ bool is_huge(const softmax<Real> &x)
{
    return (fabs(x.running_max[0]) > 0x1p16F) |
           (fabs(x.running_max[1]) > 0x1p16F);
}

template <typename Real, int N>
__device__ void weigh(Real (&s)[N], softmax<Real> &x)
{
    Real factor[2] = {x.factor[0], x.factor[1]};
    // raise the two maxima, and set rescale
    Real most[2] = {s[0], s[2]};
    for (int e = 1; e < N; e++)
        most[e / 2 % 2] = max(most[e / 2 % 2], s[e]);
    for (int row = 0; row < 2; row++) {
        Real new_max = across_lanes<4>(most[row], larger()) * factor[row];
        new_max = max(new_max, x.running_max[row]);
        x.rescale[row] = two_to(x.running_max[row] - new_max);
        x.running_max[row] = new_max;
    }
    // if a maximum is huge, apply the factors first
    if (is_huge(x)) {
        for (int e = 0; e < N; e++)
            s[e] *= factor[e / 2 % 2];
        factor[0] = factor[1] = 1;
    }
    for (int row = 0; row < 2; row++)
        x.sum[row] *= x.rescale[row];
#pragma unroll
    for (int e = 0; e < N; e++) {
        int row = e / 2 % 2;
        x.sum[row] += s[e] =
            two_to(fma(s[e], factor[row], -x.running_max[row]));
    }
}

template <typename Real, int N>
__device__ bool weigh_hopefully(Real (&w)[N], const Real (&s)[N],
                                softmax<Real> &x)
{
    Real sum[2] = {};
    hasty_powers power;
#pragma unroll
    for (int e = 0; e < N; e++) {
        int row = e / 2 % 2;
        sum[row] += w[e] = power(fma(s[e], x.factor[row], -x.running_max[row]));
    }
    bool small = sum[0] + sum[1] <= 0x1p15F;
    bool fits = __all_sync(~0U, small & power.were_right() & !is_huge(x));
    for (int row = 0; row < 2; row++)
        x.sum[row] += fits ? sum[row] : 0, x.rescale[row] = 1;
    return fits;
}

// What turns the dot products of one of the lane's rows into scores.
template <typename M>
__device__ auto factor_of(const staged &g, const task &t, unsigned i, int row)
{
    using Real = typename M::Real;
    unsigned query = t.head * g.h.m + min(i + row_of(2 * row), g.h.m - 1);
    return M::PARTS == 2       ? g.factors[query]
           : sizeof(Real) == 4 ? g.factor
                               : (Real)g.h.scale;
}

template <typename T, bool TURNED, typename Real, int N>
__device__ void add_bias(Real (&s)[N], const Real *factors, const heads &h,
                         unsigned head, unsigned row0, unsigned column0)
{
    unsigned y = row0 + row_of(0), x = column0 + column_of(0);
    size_t down = TURNED ? 1 : h.of_mask.row,
           across = TURNED ? h.of_mask.row : 1;
    int rows = (int)((TURNED ? h.n : h.m) - y),
        columns = (int)((TURNED ? h.m : h.n) - x);
    auto apply = [&](auto *mask, auto as) {
        mask += offset_of(h.of_mask, head, 0) + y * down + x * across;
#pragma unroll
        for (int e = 0; e < N; e++) {
            int row = e / 2 % 2, column = e / 4 * 8 + e % 2;
            bool inside = 8 * row < rows && column < columns;
            auto one =
                inside ? (decltype(as))mask[down * 8 * row + column * across]
                       : as;
            s[e] = score_of<Real>(s[e], factors[row], as_bias(one));
        }
    };
    h.is_bias ? apply((const T *)h.mask, Real())
              : apply((const bool *)h.mask, false);
}

template <typename M, typename Real, int N>
__device__ void mask(Real (&s)[N], const staged &g, const task &t, unsigned i,
                     unsigned j0)
{
    // if the caller has a mask or a bias, apply it
    if (M::TAKES_MASKS && g.h.mask) {
        Real factors[] = {factor_of<M>(g, t, i, 0), factor_of<M>(g, t, i, 1)};
        add_bias<typename M::T, false>(s, factors, g.h, t.head, i, j0);
    }
    auto seen = [&](unsigned row) { return min(keys_seen(&g.h, row), t.n); };
    if (j0 + 2 * N <= seen(i))
        return;
#pragma unroll
    for (int e = 0; e < N; e++)
        if ((int)(seen(i + row_of(e)) - j0 - column_of(0)) <= e / 4 * 8 + e % 2)
            s[e] = -INFINITY;
}

template <typename M>
__device__ auto start_softmax(const staged &g, const task &t, unsigned i)
{
    softmax<typename M::Real> x = {};
    for (int row = 0; row < 2; row++) {
        x.factor[row] =
            M::TAKES_MASKS && g.h.mask ? 1 : factor_of<M>(g, t, i, row);
        x.running_max[row] = LOWEST<typename M::Real>;
    }
    return x;
}

template <int N>
__device__ void put_halves(__half *to, const float (&x)[N], int row, unsigned d)
{
#pragma unroll
    for (int e = 2 * row, t0 = 0; e < N; e += 16, t0 += 32) {
        unsigned p[4], t = t0 + threadIdx.x % 4 * 8;
        for (int a = 0; a < 4; a++)
            p[a] = bits_of(__floats2half2_rn(x[e + 4 * a], x[e + 4 * a + 1]));
        for (int gap = 1; gap <= 2; gap++)
            for (int a = 0, b = gap; b < 4; a += 3 - gap, b += 3 - gap) {
                bool upper = threadIdx.x & gap;
                unsigned got = __shfl_xor_sync(~0U, upper ? p[a] : p[b], gap);
                p[a] = upper ? got : p[a], p[b] = upper ? p[b] : got;
            }
        if (t < d)
            *(uint4 *)(to + t) = make_uint4(p[0], p[1], p[2], p[3]);
    }
}

template <typename M, typename Real>
__device__ void finish_strip(const staged &g, const task &t, unsigned i,
                             Real (&total)[M::DV / 2], const softmax<Real> &x)
{
    unsigned again = 0; // a bit for each row of the strip
#pragma unroll
    for (int r = 0; r < 2; r++) {
        Real sum = across_lanes<4>(x.sum[r], added());
        bool exists = i + row_of(2 * r) < g.h.m;
        unsigned row = min(i + row_of(2 * r), g.h.m - 1);
        int inside = exists ? (int)(g.h.dv - t.t0 - column_of(0)) : 0;
        auto for_pairs = [&](int columns, auto work) {
#pragma unroll
            for (int e = 2 * r; e < M::DV / 2; e += 4)
                if (e / 4 * 8 < columns)
                    work(t.t0 + column_of(e), total[e], total[e + 1]);
        };
        if (g.splits == 1) {
            // store a row's results
            result<typename M::T, M::PARTS == 2> out(g, t.head, row, sum);
            for_pairs(M::DV, [&](unsigned at, Real &a, Real &b) {
                out.settle(at, a, b);
            });
            if (!g.h.of_r.aligned)
                for_pairs(inside, [&](auto... each) {
                    out.template put<false>(each...);
                });
            else if constexpr (sizeof(typename M::T) == 2)
                put_halves(out.to, total, r, exists ? g.h.dv : 0);
            else
                for_pairs(inside, [&](auto... each) {
                    out.template put<true>(each...);
                });
            again |= (unsigned)out.template finish<4>(x.running_max[r], exists)
                     << row_of(2 * r);
        } else {
            // store a row's partial sums
            auto *to = (two<Real> *)g.partial_of<typename M::T>(
                t.head * g.h.m + row, t.split);
            if (exists && t.t0 + column_of(0) == 0)
                to[0] = {x.running_max[r], sum};
            for_pairs(inside, [&](unsigned at, Real a, Real b) {
                to[1 + at / 2] = {a, b};
            });
        }
    }
    if constexpr (M::PARTS == 1)
        for_flagged_rows(again, [&](unsigned row) {
            attend_again<typename M::T, M::DK / 32>(g.h, t.head, i + row, t.t0,
                                                    M::DV);
        });
}
