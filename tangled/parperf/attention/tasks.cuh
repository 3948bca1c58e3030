// Tangled from the chapter flash-attention; edit that.
// Tasks: their shapes, their number, and how their results are delivered.
#pragma once
#include "parperf/attention/halves.cuh"
#include "parperf/ptx/dependent_launch.cuh"
#include "parperf/attention/staged.cuh"
#include "parperf/gemm/tensor/epilogue.cuh"

template <typename Stored, int TERMS, int COLUMNS, int WARPS, int ACROSS>
struct shape {
    using T = Stored;
    using Real = real<T>;
    static constexpr int DK = TERMS, DV = COLUMNS, KEYS = ACROSS;
    static constexpr int QUERIES = 16 * WARPS, THREADS = 32 * WARPS;
    static constexpr int PARTS = std::is_same_v<T, float> ? 2 : 1;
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
};

template <typename M> __device__ task task_of(const staged &g, unsigned number)
{
    unsigned split = number % g.splits, rest = number / g.splits;
    unsigned bands = M::bands(g.h), across = (g.h.m - 1) / M::QUERIES + 1;
    uint2 tile = tile_in_bands(rest / bands, g.h.count, across, 8);
    unsigned i0 = (across - 1 - tile.x) * M::QUERIES;
    unsigned last = min(i0 + M::QUERIES, g.h.m) - 1;
    unsigned steps = (keys_seen(&g.h, last) - 1) / M::KEYS + 1;
    unsigned each = (steps - 1) / g.splits + 1;
    return {tile.y, i0,           rest % bands * M::DV,
            split,  split * each, min((split + 1) * each, steps)};
}

inline unsigned best_splits(const heads &h, size_t tasks, size_t steps,
                            size_t at_once)
{
    auto time = [&](size_t splits) {
        double waves = (double)(tasks * splits) / (double)at_once;
        waves = h.causal ? fmax(1, waves / 2) : ceil(waves);
        return waves * (double)(tiles_in(steps, splits) + 2) + 2 * (splits > 1);
    };
    unsigned best = 1;
    for (unsigned splits = 2; splits <= most_splits(&h); splits++)
        best = time(splits) < time(best) ? splits : best;
    return best;
}

template <typename T> struct alignas(2 * sizeof(T)) two {
    T a, b;
};

template <typename T> struct result {
    const staged &g;
    unsigned row, largest = 0; // the bits of the largest value
    real<T> share, largest_result = 0;
    const float *maxima;
    T *to;
    bool aligned;

    __device__ result(const staged &all, unsigned number, real<T> sum)
        : g(all), row(number), share(1 / sum),
          maxima(g.maxima_of(row / g.h.m, true)),
          to((T *)g.h.r + (size_t)row * g.h.dv),
          aligned((g.h.dv * sizeof(T) | (uintptr_t)g.h.r) % 16 == 0)
    {
    }

    // Both of these are for the columns t and t + 1.
    __device__ void settle(unsigned t, real<T> &a, real<T> &b)
    {
        a *= share, b *= share;
        if constexpr (std::is_same_v<T, float>) {
            uint2 two =
                __ldg((const uint2 *)(maxima + min(t, 8 * g.v.width - 2)));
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

    // vouch for a row of results
    template <int LANES> __device__ void vouch(real<T> running_max, bool exists)
    {
        if constexpr (std::is_same_v<T, float>) {
            float got = across_lanes<LANES>(largest_result, larger());
            float had = __uint_as_float(across_lanes<LANES>(largest, larger()));
            if (exists && threadIdx.x % LANES == 0) {
                float loss = g.factors[row] * (float)g.h.dk * 0x1p-9F;
                g.redo[row] =
                    !(loss <= 0x1p-22F * fmaxf(1, fabsf(running_max)) &&
                      got >= 0x1p-16F * had && isfinite(loss + had));
            }
        }
    }
};

template <typename T> __global__ void merge(staged g)
{
    await_earlier_kernel();
    unsigned row = (blockIdx.x * blockDim.x + threadIdx.x) / 32; // for a warp
    unsigned pitch = partial_pitch(g.h.dv);
    if (row >= g.h.count * g.h.m)
        return;
    const real<T> *all = g.partial_of<T>(row, 0), *end = all + g.splits * pitch;
    real<T> running_max = LOWEST<real<T>>, sum = 0;
    for (const real<T> *x = all; x < end; x += pitch)
        running_max = max(running_max, x[0]);
    for (const real<T> *x = all; x < end; x += pitch)
        sum += x[1] * two_to(x[0] - running_max);
    result<T> out(g, row, sum);
    for (unsigned t = threadIdx.x % 32 * 2; t < g.h.dv; t += 64) {
        real<T> a = 0, b = 0;
        for (const real<T> *x = all; x < end; x += pitch) {
            real<T> rescale = two_to(x[0] - running_max);
            a += x[2 + t] * rescale, b += x[3 + t] * rescale;
        }
        out.settle(t, a, b);
        out.template put<false>(t, a, b);
    }
    out.template vouch<32>(running_max, true);
}

template <typename M, typename Launch>
void run_tasks(pp_call *call, staged g, Launch launch)
{
    const heads &h = g.h;
    size_t tasks = h.count * tiles_in(h.m, M::QUERIES) * M::bands(h);
    size_t steps = tiles_in(keys_seen(&h, h.m - 1), M::KEYS);
    size_t at_once = call->multiprocessors * 128 / M::QUERIES;
    g.splits = best_splits(h, tasks, steps, at_once);
    launch(g, (unsigned)(tasks * g.splits));
    if (g.splits > 1)
        launch_early(call, merge<typename M::T>, (h.count * h.m + 7) / 8, 256,
                     0, g);
}
