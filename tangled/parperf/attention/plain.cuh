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
    return (h.dv - 1) / COLUMNS + 1;
}

static __device__ inline corner corner_of(const heads &h, unsigned bands)
{
    unsigned tile = blockIdx.x / bands, down = (h.m - 1) / QUERIES + 1;
    return {tile / down, (down - 1 - tile % down) * QUERIES,
            blockIdx.x % bands * COLUMNS};
}

template <int WIDTH, typename Real, int ROWS, int PITCH, typename T>
__device__ void stage(Real (&to)[ROWS][PITCH], const T *from, size_t head,
                      unsigned i0, unsigned rows, unsigned j0, unsigned columns)
{
    from += (head * rows + i0) * columns + j0;
#pragma unroll
    for (unsigned at = 0; at < ROWS * WIDTH; at += 128) {
        unsigned i = (at + threadIdx.x) / WIDTH, j = threadIdx.x % WIDTH;
        bool inside = i0 + i < rows && j0 + j < columns;
        to[i][j] = inside ? (Real)from[(size_t)i * columns + j] : 0;
    }
}

template <typename T>
__device__ void store_tile(const real<T> (&r)[4][8], const heads &h, corner at)
{
    FOR_MY (i, t, 8)
        if (at.i0 + my_row(i) < h.m && at.t0 + my_column(t) < h.dv)
            ((T *)h.r)[at.row(h, i) * h.dv + at.t0 + my_column(t)] = (T)r[i][t];
}

template <typename T>
__device__ void score_tile(real<T> (&s)[4][4], const heads &h, corner at,
                           unsigned j0)
{
    __shared__ real<T> q[QUERIES][SLICE + 1], k[KEYS][SLICE + 1];
    for (unsigned t0 = 0; t0 < h.dk; t0 += SLICE) {
        stage<SLICE>(q, (const T *)h.q, at.head, at.i0, h.m, t0, h.dk);
        stage<SLICE>(k, (const T *)h.k, at.head, j0, h.n, t0, h.dk);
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
    FOR_MY (i, j, 4) {
        bool seen = j0 + my_column(j) < keys_seen(&h, at.i0 + my_row(i));
        s[i][j] = seen ? s[i][j] * (real<T>)h.scale : -INFINITY;
    }
}

template <typename T>
__device__ void pv_tile(real<T> (&r)[4][8], const weights<T> &w, const heads &h,
                        corner at, unsigned j0)
{
    __shared__ real<T> v[SLICE][COLUMNS];
    real<T> fresh[4][8] = {};
    for (unsigned j1 = 0; j1 < KEYS && j0 + j1 < h.n; j1 += SLICE) {
        stage<COLUMNS>(v, (const T *)h.v, at.head, j0 + j1, h.n, at.t0, h.dv);
        __syncthreads();
#pragma unroll
        for (int j = 0; j < SLICE; j++)
            FOR_MY (i, t, 8)
                fresh[i][t] += w[my_row(i)][j1 + j] * v[j][my_column(t)];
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
    for (auto &each : sum)
        each = across_lanes<16>(each, added());
    FOR_MY (i, t, 8)
        r[i][t] /= sum[i];
    store_tile<T>(r, h, at);
}
