// Tangled from the chapter flash-attention; edit that.
// Tasks: their shapes, their number, and how their results are delivered.
#pragma once
#include "parperf/attention/halves.cuh"
#include "parperf/ptx/dependent_launch.cuh"
#include "parperf/attention/rows.cuh"
#include "parperf/gemm/tensor/epilogue.cuh"

template <typename Stored, int TERMS, int COLUMNS, int WARPS, int ACROSS,
          bool CUT = std::is_same_v<Stored, float>>
struct shape {
    using T = Stored;
    using Real = real<T>;
    static constexpr int DK = TERMS, DV = COLUMNS, KEYS = ACROSS;
    static constexpr int QUERIES = 16 * WARPS, THREADS = 32 * WARPS;
    static constexpr int PARTS = CUT ? 2 : 1; // floats, as pairs of halves
    static constexpr bool TAKES_MASKS = true;
    static constexpr double MERGING = 2;             // its time, in steps
    static constexpr int RUN = PARTS == 2 ? 64 : DK; // terms between promotions
    static constexpr int Q_BYTES = sizeof(T) * QUERIES * DK;
    static constexpr int K_BYTES = sizeof(T) * KEYS * DK;
    static constexpr int V_BYTES = sizeof(T) * KEYS * DV;

    ANYWHERE unsigned bands(const heads &h) // of columns
    {
        return DV < DK ? (h.dv - 1) / DV + 1 : 1;
    }
};

// Calls work with the d to compile for.
template <typename Work> void with_width(const heads &h, Work work)
{
    if (h.dk <= 64 && h.dv <= 64)
        work(std::integral_constant<int, 64>());
    else if (h.dk <= 128 && h.dv <= 128)
        work(std::integral_constant<int, 128>());
    else
        work(std::integral_constant<int, 256>());
}

struct task {
    unsigned head, i0, t0;      // its first query and first column
    unsigned split, first, end; // its steps
    unsigned n;                 // the keys that its head has
};

template <typename M>
__device__ task task_of(const staged &g, unsigned number, bool partner = false)
{
    unsigned rest = g.splits > 1 ? number / g.splits : number;
    unsigned split = number - rest * g.splits;
    unsigned bands = M::bands(g.h), across = (g.h.m - 1) / M::QUERIES + 1;
    uint2 tile = tile_in_bands(rest / bands, g.h.count,
                               (across + g.paired) >> g.paired, 8);
    unsigned i0 = (partner ? tile.x : across - 1 - tile.x) * M::QUERIES;
    unsigned last = min(i0 + M::QUERIES, g.h.m) - 1, n = length_of(g.h, tile.y);
    unsigned steps = (min(keys_seen(&g.h, last), n) + M::KEYS - 1) / M::KEYS;
    unsigned each = g.splits > 1 ? (steps + g.splits - 1) / g.splits : steps;
    return {tile.y, i0,           rest % bands * M::DV,
            split,  split * each, min((split + 1) * each, steps),
            n};
}

inline unsigned best_splits(const heads &h, size_t tasks, size_t steps,
                            size_t at_once, double merging)
{
    auto time = [&](size_t splits) {
        double waves = (double)(tasks * splits) / (double)at_once;
        waves = h.causal ? fmax(1, waves / 2) : ceil(waves);
        return waves * (double)(tiles_in(steps, splits) + 2) +
               (splits > 1
                    ? merging + (double)splits * h.count * h.m * h.dv / 1e6
                    : 0);
    };
    unsigned best = 1;
    for (unsigned splits = 2; splits <= most_splits(&h); splits++)
        best = time(splits) < time(best) ? splits : best;
    return best;
}

template <typename T> struct alignas(2 * sizeof(T)) two {
    T a, b;
};

template <typename T, bool SCALED> struct result {
    const staged &g;
    unsigned head, i, largest = 0; // the bits of the largest value
    real<T> sum, share, largest_result = 0, zero = 0;
    const float *maxima;
    T *to;

    __device__ result(const staged &all, unsigned of, unsigned row,
                      real<T> weights)
        : g(all), head(of), i(row), sum(weights), share(sum == 0 ? 0 : 1 / sum),
          maxima(g.maxima_of(head / g.h.group, true)),
          to((T *)g.h.r + offset_of(g.h.of_r, head, i))
    {
    }

    // Both of these are for the columns t and t + 1.
    __device__ void settle(unsigned t, real<T> &a, real<T> &b)
    {
        a *= share, b *= share;
        zero += 0 * a, zero += 0 * b; // or NaN, if either is not finite
        if constexpr (SCALED) {
            uint2 two =
                __ldg((const uint2 *)(maxima + min(t, padded(g.h.dv) - 2)));
            a = a * 0x1p-29F * unit_of(__uint_as_float(two.x));
            b = b * 0x1p-29F * unit_of(__uint_as_float(two.y));
            largest = max(largest, max(two.x, two.y));
            largest_result = fmaxf(largest_result, fmaxf(fabsf(a), fabsf(b)));
        }
    }

    template <bool ALIGNED>
    __device__ void put(unsigned t, real<T> a, real<T> b)
    {
        if (ALIGNED)
            *(two<T> *)(to + t) = {(T)a, (T)b};
        else if (to[t] = (T)a; t + 1 < g.h.dv)
            to[t + 1] = (T)b;
    }

    // Returns whether the row must be done again, one key at a time.
    template <int LANES>
    __device__ bool finish(real<T> running_max, bool exists)
    {
        bool leads = exists && threadIdx.x % LANES == 0;
        bool spoilt = across_lanes<LANES>(zero, added()) != 0;
        if (leads)
            put_log_sum(g.h, head, i, running_max, sum);
        if constexpr (SCALED) {
            // vouch for a row of results
            float got = across_lanes<LANES>(largest_result, larger());
            float had = __uint_as_float(across_lanes<LANES>(largest, larger()));
            if (size_t row = (size_t)head * g.h.m + i; leads) {
                float loss = g.factors[row] * (float)g.h.dk * 0x1p-9F;
                g.redo[row] =
                    !(loss <= 0x1p-22F * fmaxf(1, fabsf(running_max)) &&
                      (got >= 0x1p-16F * had || sum == 0) &&
                      isfinite(loss + had) && !spoilt);
            }
        }
        bool exact = sizeof(T) != 4 && !g.h.causal && !g.h.mask;
        return !SCALED && spoilt && exists && !exact;
    }
};

template <typename T, bool SCALED>
__global__ void merge(const __grid_constant__ staged g)
{
    await_earlier_kernel();
    unsigned row = (blockIdx.x * blockDim.x + threadIdx.x) / 32; // for a warp
    unsigned pitch = partial_pitch(g.h.dv);
    if (row >= g.h.count * g.h.m)
        return;
    const real<T> *all = g.partial_of<T>(row, 0), *end = all + g.splits * pitch;
    real<T> running_max = LOWEST<real<T>>, sum = 0;
    const real<T> *mine = all + threadIdx.x % 32 * pitch; // 32 splits at most
    running_max =
        across_lanes<32>(mine < end ? mine[0] : running_max, larger());
    real<T> rescale = mine < end ? two_to(mine[0] - running_max) : 0;
    sum = across_lanes<32>(mine < end ? mine[1] * rescale : 0, added());
    result<T, SCALED> out(g, row / g.h.m, row % g.h.m, sum);
    for (unsigned t0 = 0, t = threadIdx.x % 32 * 2; t0 < g.h.dv;
         t0 += 64, t += 64) {
        real<T> a = 0, b = 0;
#pragma unroll 8
        for (unsigned split = 0; split < g.splits; split++) {
            const real<T> *x = all + split * pitch + 2 + t;
            real<T> share = __shfl_sync(~0U, rescale, (int)split);
            if (t < g.h.dv)
                a += x[0] * share, b += x[1] * share;
        }
        out.settle(t, a, b);
        if (t < g.h.dv)
            out.template put<false>(t, a, b);
    }
    if (out.template finish<32>(running_max, true))
        attend_again<T, 8>(g.h, out.head, out.i, 0, 256);
}

template <typename M, typename Launch>
void run_tasks(pp_call *call, staged g, Launch launch)
{
    const heads &h = g.h;
    size_t tasks = h.count * tiles_in(h.m, M::QUERIES) * M::bands(h);
    size_t steps = tiles_in(keys_seen(&h, h.m - 1), M::KEYS);
    size_t at_once = call->multiprocessors * 128 / M::QUERIES;
    g.splits = best_splits(h, tasks, steps, at_once, M::MERGING);
    if (g.splits > 1 && !g.partial)
        g.partial = pp_work(call, bytes_in_area(&h, PARTIAL));
    launch(g, (unsigned)(tasks * g.splits));
    if (g.splits > 1)
        launch_early(call, merge<typename M::T, M::PARTS == 2>,
                     (h.count * h.m + 7) / 8, 256, 0, g);
}
