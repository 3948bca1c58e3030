// Tangled from the chapter flash-attention; edit that.
// A warp's attention for one query, in plain arithmetic.
#pragma once
#include "parperf/attention/staged.cuh"

template <typename T, int C>
__device__ void read_row(real<T> (&x)[C], const matrix<T> &from, unsigned row)
{
    const T *mine = from.start + row * from.pitch + threadIdx.x % 32;
    int left = row < from.rows ? (int)(from.columns - threadIdx.x % 32) : 0;
    for (int c = 0; c < C; c++)
        x[c] = 32 * c < left ? (real<T>)mine[32L * c] : 0;
}

template <typename Real, int C>
__device__ Real dot(const Real (&x)[C], const Real (&y)[C])
{
    Real sum = 0;
    for (int c = 0; c < C; c++)
        sum += x[c] * y[c];
    return across_lanes<32>(sum, added());
}

template <typename T, int C> struct row_sums {
    real<T> running_max, sum, total[C];

    __device__ void add(const row_sums &x) // whose maximum is no smaller
    {
        real<T> rescale = two_to(running_max - x.running_max);
        running_max = x.running_max, sum = sum * rescale + x.sum;
        for (int c = 0; c < C; c++)
            total[c] = total[c] * rescale + x.total[c];
    }

    // Stores so many columns of the result, from t0.
    __device__ void deliver(const heads &h, unsigned head, unsigned i,
                            unsigned t0, unsigned columns) const
    {
        T *to = (T *)h.r + offset_of(h.of_r, head, i);
        for (unsigned c = 0, t = threadIdx.x % 32; c < C; c++, t += 32)
            if (t - t0 < columns && t < h.dv)
                to[t] = (T)(sum == 0 ? 0 : total[c] / sum);
        if (t0 == 0 && threadIdx.x % 32 == 0)
            put_log_sum(h, head, i, running_max, sum);
    }
};

template <typename T, int C, int AT_ONCE>
__device__ row_sums<T, C> attend_keys(const heads &h, unsigned head, unsigned i,
                                      unsigned first, unsigned end)
{
    matrix<T> keys = keys_of<T>(h, head), values = values_of<T>(h, head);
    sight<T> seen(h, head);
    real<T> q[C];
    read_row(q, queries_of<T>(h, head), i);
    row_sums<T, C> x = {LOWEST<real<T>>, 0, {}};
    keys.rows = values.rows = seen.n = end =
        min(end, min(keys_seen(&h, i), seen.n));
    for (unsigned j = first; j < end && x.sum == x.sum; j += AT_ONCE) {
        real<T> k[AT_ONCE][C], v[AT_ONCE][C], s[AT_ONCE],
            new_max = x.running_max;
#pragma unroll
        for (int e = 0; e < AT_ONCE; e++) {
            read_row(k[e], keys, j + e), read_row(v[e], values, j + e);
            s[e] = seen.bias(i, j + e);
        }
#pragma unroll
        for (int e = 0; e < AT_ONCE; e++) {
            s[e] = score_of(dot(q, k[e]), (real<T>)h.scale, s[e]);
            new_max = max(new_max, s[e]);
        }
        row_sums<T, C> fresh = {new_max, 0, {}};
#pragma unroll
        for (int e = 0; e < AT_ONCE; e++) {
            real<T> w = two_to(s[e] - new_max);
            fresh.sum += w;
            for (int c = 0; c < C; c++)
                fresh.total[c] += s[e] == -INFINITY ? 0 : w * v[e][c];
        }
        x.add(fresh);
    }
    return x;
}

template <typename T, int C>
__device__ void attend_again(const heads &h, unsigned head, unsigned i,
                             unsigned t0, unsigned columns)
{
    __syncwarp(); // after the stores of the first attempt
    attend_keys<T, C, 1>(h, head, i, 0, h.n).deliver(h, head, i, t0, columns);
}

// The whole warp calls work(row) for each bit that any lane has set.
template <typename Work>
__device__ void for_flagged_rows(unsigned bits, Work work)
{
    if (!__any_sync(~0U, bits != 0))
        return;
    bits = across_lanes<32>(bits, [](unsigned a, unsigned b) { return a | b; });
    for (; bits; bits &= bits - 1)
        work(__ffs((int)bits) - 1);
}

// Calls work with the d to compile for, which is at most 128.
template <typename Work> void with_short_width(const heads &h, Work work)
{
    if (h.dk <= 32 && h.dv <= 32)
        work(std::integral_constant<int, 32>());
    else if (h.dk <= 64 && h.dv <= 64)
        work(std::integral_constant<int, 64>());
    else if (h.dk <= 96 && h.dv <= 96)
        work(std::integral_constant<int, 96>());
    else
        work(std::integral_constant<int, 128>());
}
