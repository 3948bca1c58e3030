// Tangled from the chapter training; edit that.
#include "parperf/attention/backward/lines.cuh"

template <int C>
__global__ void __launch_bounds__(256)
    sweep_by_lines(const __grid_constant__ sweeps g)
{
    sweep t = sweep_of<8>(g, blockIdx.x);
    await_earlier_kernel();
    unsigned line = t.line0 + threadIdx.x / 32;
    if (t.of_keys)
        sweep_line<true, C, 8, 1>(g, t, line, false);
    for (unsigned e = t.first; !t.of_keys && e < t.end; e++)
        sweep_line<false, C, 8, 1>(g, t.only(e), line, g.dbias != NULL);
}

static __global__ void add_parts(const __grid_constant__ sweeps g)
{
    await_earlier_kernel();
    int which = (int)(blockIdx.x % GRADIENTS);
    extent x = extent_of(&g, which);
    size_t all = (size_t)x.count * x.rows * x.columns;
    size_t e = (size_t)blockIdx.x / GRADIENTS * blockDim.x + threadIdx.x;
    size_t threads = (size_t)gridDim.x / GRADIENTS * blockDim.x;
    for (; g.parts[which] > 1 && e < all; e += threads) {
        float sum = 0;
#pragma unroll 8
        for (unsigned part = 0; part < g.parts[which]; part++)
            sum += g.partial[which][part * all + e];
        unsigned row = e / x.columns, matrix = row / x.rows;
        g.gradient(which)[offset_of(g.of[which], matrix, row % x.rows) +
                          (e - (size_t)row * x.columns)] = sum;
    }
}

static bool is_possible([[maybe_unused]] const pp_call *call, const backward &b,
                        backward_way way)
{
    [[maybe_unused]] bool narrow =
        b.h.m && b.h.n && b.h.dk && b.h.dv && b.h.dk <= 128 && b.h.dv <= 128;
#if HAVE_hopper && HAVE_ptx
    if (way == IN_HALVES)
        return narrow && call->capability == 90 && !b.dbias;
#endif
#if HAVE_ptx
    if (way == IN_TF32)
        return narrow && pp_attention_has_mma();
#endif
    return way == BY_LINES;
}

static backward_way best_way(const pp_call *call, const backward &b)
{
    const heads &h = b.h;
    if (!is_possible(call, b, IN_TF32))
        return BY_LINES;
    double d = h.dk > h.dv ? h.dk : h.dv;
    double by_lines = 14 + padded_pairs(&h, 8, 8) / (d > 64 ? 1700 : 2500);
    double in_tf32 = 14 + d / 7 + 7 * work_in_tf32(&h) / 24e6;
    double in_halves =
        32 + d / 14 + 7 * work_in_halves(&h) / 84e6 + bytes_moved(&h) / 1.6e6;
    if (in_halves < fmin(in_tf32, by_lines) && is_possible(call, b, IN_HALVES))
        return IN_HALVES;
    return by_lines < in_tf32 ? BY_LINES : IN_TF32;
}

static void share_out(sweeps &g, size_t own, size_t at_once)
{
    const heads &h = g.h;
    double for_queries = 3.0 * h.n, for_keys = 4.0 * h.m * h.group; // a block's
    size_t of_queries = tiles_in(h.m, own),
           of_keys = h.count / h.group * tiles_in(h.n, own);
    double all = for_queries * (double)(h.count * of_queries) +
                 for_keys * (double)of_keys;
    double share = fmax(all / (double)at_once / (h.causal ? 2 : 1), 1);
    auto parts = [&](int which, double work) {
        return (unsigned)fmin((double)most_parts(&g, which),
                              fmax(1, round(work / share)));
    };
    g.parts[DQ] = parts(DQ, for_queries);
    g.parts[DK] = g.parts[DV] = parts(DK, for_keys);
    g.parts[DBIAS] = parts(DBIAS, 4 * for_queries * g.sharers);
    g.adds_bias = g.sharers > 1 || h.causal || h.lengths;
}

pp_status pp_differentiate(const pp_gpu *gpu, const backward *b,
                           backward_way way)
{
    pp_call call = pp_begin(gpu);
    const heads &h = b->h;
    if (!pp_ok(&call))
        return call.status;
    way = way == BEST_WAY ? best_way(&call, *b) : way;
    if (!is_possible(&call, *b, way))
        return PP_UNSUPPORTED;
    sweeps g = {};
    (backward &)g = *b;
    size_t own = way == IN_HALVES ? 128 : way == IN_TF32 ? 64 : 8;
    share_out(g, own, call.multiprocessors * (way == IN_HALVES ? 1 : 3));
    pp_take_notes(&call, g, way == IN_HALVES);
    if (!pp_ok(&call))
        return pp_end(&call);
#if HAVE_hopper
    if (way == IN_HALVES)
        pp_sweep_in_halves(&call, g);
#endif
#if HAVE_ptx
    if (way != BY_LINES)
        pp_sweep_in_tf32(&call, g);
#endif
    unsigned d = h.dk > h.dv ? h.dk : h.dv;
    auto *by_lines = d <= 32    ? sweep_by_lines<1>
                     : d <= 64  ? sweep_by_lines<2>
                     : d <= 128 ? sweep_by_lines<4>
                                : sweep_by_lines<8>;
    if (way == BY_LINES)
        launch_early(&call, by_lines, sweeps_in<8>(g), 256, 0, g);
    if (g.parts[DQ] > 1 || g.parts[DK] > 1 || g.parts[DBIAS] > 1)
        launch_early(&call, add_parts, 4 * call.multiprocessors * GRADIENTS,
                     256, 0, g);
    return pp_end(&call);
}
