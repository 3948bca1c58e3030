// Tangled from the chapter flash-attention; edit that.
// Attention without tensor cores, for any card and any size.
#pragma once
#include "parperf/ptx/dependent_launch.cuh"
#include "parperf/attention/staged.cuh"

constexpr int QUERIES = 32, KEYS = 64, COLUMNS = 128, SLICE = 16;
template <typename T> using weights = real<T>[QUERIES][KEYS + 1];

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define FOR_MY(i, j, count) _Pragma("unroll") for (int i = 0; i < 4; i++) \
    _Pragma("unroll") for (int j = 0; j < count; j++)
// NOLINTEND(bugprone-macro-parentheses)
static __device__ inline int my_row(int i) { return threadIdx.x / 16 * 4 + i; }
static __device__ inline int my_column(int j)
{
    return threadIdx.x % 16 + 16 * j;
}
// clang-format on

struct corner {
    unsigned head, i0, t0;

    __device__ size_t row(const heads &h, int i) const // among all the heads'
    {
        return (size_t)head * h.m + i0 + my_row(i);
    }
};

ANYWHERE unsigned bands_of_columns(const heads &h)
{
    return h.dv ? (h.dv - 1) / COLUMNS + 1 : 1;
}

static __device__ inline corner corner_of(const heads &h, unsigned bands)
{
    unsigned tile = blockIdx.x / bands, down = (h.m - 1) / QUERIES + 1;
    return {tile / down, (down - 1 - tile % down) * QUERIES,
            blockIdx.x % bands * COLUMNS};
}

// Returns whether all that this thread copied is finite.
template <int WIDTH, typename Real, int ROWS, int PITCH, typename T>
__device__ bool stage(Real (&to)[ROWS][PITCH], matrix<T> from, unsigned i0,
                      unsigned j0)
{
    Real zero = 0;
#pragma unroll
    for (unsigned at = 0; at < ROWS * WIDTH; at += 128) {
        unsigned i = (at + threadIdx.x) / WIDTH, j = threadIdx.x % WIDTH;
        zero += 0 * (to[i][j] = from(i0 + i, j0 + j));
    }
    return zero == 0;
}

template <typename T>
__device__ void store_tile(const real<T> (&r)[4][8], const heads &h, corner at)
{
    T *to = (T *)h.r + offset_of(h.of_r, at.head, at.i0) + at.t0;
    FOR_MY (i, t, 8)
        if (at.i0 + my_row(i) < h.m && at.t0 + my_column(t) < h.dv)
            to[my_row(i) * h.of_r.row + my_column(t)] = (T)r[i][t];
}

template <typename T>
__device__ void score_tile(real<T> (&s)[4][4], const heads &h, corner at,
                           unsigned j0)
{
    __shared__ real<T> q[QUERIES][SLICE + 1], k[KEYS][SLICE + 1];
    for (unsigned t0 = 0; t0 < h.dk; t0 += SLICE) {
        stage<SLICE>(q, queries_of<T>(h, at.head), at.i0, t0);
        stage<SLICE>(k, keys_of<T>(h, at.head), j0, t0);
        __syncthreads();
        real<T> fresh[4][4] = {};
#pragma unroll
        for (int t = 0; t < SLICE; t++)
            FOR_MY (i, j, 4)
                fresh[i][j] += q[my_row(i)][t] * k[my_column(j)][t];
        FOR_MY (i, j, 4)
            s[i][j] += fresh[i][j];
        __syncthreads();
    }
    sight<T> seen(h, at.head);
    FOR_MY (i, j, 4)
        s[i][j] = score_of(s[i][j], (real<T>)h.scale,
                           seen.bias(at.i0 + my_row(i), j0 + my_column(j)));
}

template <typename T>
__device__ void pv_tile(real<T> (&r)[4][8], const weights<T> &w, const heads &h,
                        corner at, unsigned j0)
{
    __shared__ real<T> v[SLICE][COLUMNS];
    real<T> fresh[4][8] = {};
    for (unsigned j1 = 0; j1 < KEYS && j0 + j1 < h.n; j1 += SLICE) {
        bool finite =
            stage<COLUMNS>(v, values_of<T>(h, at.head), j0 + j1, at.t0);
        if (__syncthreads_and(finite)) {
#pragma unroll
            for (int j = 0; j < SLICE; j++)
                FOR_MY (i, t, 8)
                    fresh[i][t] += w[my_row(i)][j1 + j] * v[j][my_column(t)];
        } else {
            // add the slice, but nothing that has no weight
            for (int j = 0; j < SLICE; j++)
                FOR_MY (i, t, 8)
                    if (real<T> weight = w[my_row(i)][j1 + j]; weight != 0)
                        fresh[i][t] += weight * v[j][my_column(t)];
        }
        __syncthreads();
    }
    FOR_MY (i, t, 8)
        r[i][t] += fresh[i][t];
}

template <typename T>
__global__ void __launch_bounds__(128) fused(heads h, const bool *wanted)
{
    __shared__ weights<T> w;
    corner at = corner_of(h, bands_of_columns(h));
    // leave at once if none of these queries is wanted
    await_earlier_kernel();
    if (wanted) {
        unsigned i = min(at.i0 + threadIdx.x % 32, h.m - 1);
        if (!__any_sync(~0U, wanted[(size_t)at.head * h.m + i]))
            return;
    }
    real<T> r[4][8] = {}, sum[4] = {}, running_max[4];
    for (auto &each : running_max)
        each = LOWEST<real<T>>;
    for (unsigned j0 = 0; j0 < keys_seen(&h, at.i0 + QUERIES - 1); j0 += KEYS) {
        real<T> s[4][4] = {};
        score_tile<T>(s, h, at, j0);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            // turn query i's scores into weights, and rescale its sums
            real<T> new_max = running_max[i];
            for (auto score : s[i])
                new_max = max(new_max, score);
            new_max = across_lanes<16>(new_max, larger());
            real<T> rescale = two_to(running_max[i] - new_max);
            running_max[i] = new_max, sum[i] *= rescale;
            for (auto &total : r[i])
                total *= rescale;
            for (int j = 0; j < 4; j++)
                sum[i] += w[my_row(i)][my_column(j)] =
                    two_to(s[i][j] - new_max);
        }
        pv_tile<T>(r, w, h, at, j0);
    }
    for (int i = 0; i < 4; i++) {
        sum[i] = across_lanes<16>(sum[i], added());
        if (at.t0 + my_column(0) == 0)
            put_log_sum(h, at.head, at.i0 + my_row(i), running_max[i], sum[i]);
    }
    FOR_MY (i, t, 8)
        r[i][t] /= sum[i] == 0 ? 1 : sum[i]; // a query may see no key
    store_tile<T>(r, h, at);
}
