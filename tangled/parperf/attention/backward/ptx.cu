// Tangled from the chapter training; edit that.
#include "parperf/attention/backward/lines.cuh"
#include "parperf/attention/backward/strips.cuh"
#include "parperf/attention/tf32.cuh"

template <int N>
__device__ void put_bias_gradients(const sweeps &g, const sweep &t,
                                   unsigned line0, unsigned first,
                                   const float (&ds)[N], const float (&p)[N])
{
#pragma unroll
    for (int r = 0; r < 4; r += 2) {
        unsigned i = line0 + row_of(r), j = first + column_of(0);
        float *to = g.row_for(DBIAS, t.bias_part, t.matrix, i) + j;
        int left = i < g.h.m ? (int)(g.h.n - j) : 0;
        bool whole = left > 2 * N - 7 && (uintptr_t)to % 8 == 0;
#pragma unroll
        for (int e = r, at = 0; e < N; e += 4, at += 8) {
            float2 two = {p[e] == 0 ? 0 : ds[e], p[e + 1] == 0 ? 0 : ds[e + 1]};
            if (whole && !g.adds_bias)
                *(float2 *)(to + at) = two;
            else if (at < left &&
                     (g.put_bias_gradient(to + at, two.x), at + 1 < left))
                g.put_bias_gradient(to + at + 1, two.y);
        }
    }
}

// A sweep of queries must have only one member.
template <typename M, bool OF_KEYS>
__device__ void sweep_strips(const sweeps &g, const sweep &t, uint4 *own_x)
{
    constexpr float ONES[] = {1, 1};
    uint4 *own_y = own_x + M::Q_BYTES / 16, *x = own_y + M::Q_BYTES / 16,
          *y = x + M::K_BYTES / 16;
    unsigned head = t.head(g, t.first), matrix = OF_KEYS ? t.matrix : head;
    unsigned line0 = t.line0 + threadIdx.x / 32 * 16;
    unsigned lines = OF_KEYS ? length_of(g.h, head) : g.h.m;
    fetch_tile<M, M::QUERIES, M::DK>(
        own_x, g.x[OF_KEYS].template of<M>(matrix, lines), t.line0, 0);
    fetch_tile<M, M::QUERIES, M::DV>(
        own_y, g.y[OF_KEYS].template of<M>(matrix, lines), t.line0, 0);
    float dx[M::DK / 2] = {}, dy[M::DV / 2] = {};
    for (unsigned e = t.first; e < t.end; e++, head++) {
        uint2 range = range_of<M::QUERIES, M::KEYS>(g, t, head);
        unsigned other = OF_KEYS ? head : head / g.h.group;
        source all_x = g.x[!OF_KEYS].template of<M>(other, range.y);
        source all_y = g.y[!OF_KEYS].template of<M>(other, range.y);
        fetch_tile<M, M::KEYS, M::DV>(y, all_y, range.x, 0);
        fetch_tile<M, M::KEYS, M::DK>(x, all_x, range.x, 0);
        await_earlier_kernel(); // which writes only the notes
        strip at = strip_at<OF_KEYS, false>(g, head, line0);
        for (unsigned first = range.x; first < range.y; first += M::KEYS) {
            // a step of the kernel of warps
            float s[M::KEYS / 2], dp[M::KEYS / 2];
            const float *others = g.notes_of(!OF_KEYS, head, first);
            __pipeline_wait_prior(1);
            __syncthreads();
            M::score(dp, own_y, y);
            __pipeline_wait_prior(0);
            __syncthreads();
            if (!OF_KEYS)
                fetch_tile<M, M::KEYS, M::DV>(y, all_y, first + M::KEYS, 0);
            M::score(s, own_x, x);
            find_weights<OF_KEYS, false>(s, g, at, first, others);
            find_gradients<OF_KEYS, false>(dp, s, at, others);
            if (OF_KEYS) {
                M::add_pv(dy, ONES, s, y);
                __syncthreads();
                fetch_tile<M, M::KEYS, M::DV>(y, all_y, first + M::KEYS, 0);
            } else if (g.dbias) {
                put_bias_gradients(g, t, at.line0, first, dp, s);
            }
            M::add_pv(dx, ONES, dp, x);
            __syncthreads();
            fetch_tile<M, M::KEYS, M::DK>(x, all_x, first + M::KEYS, 0);
        }
        __pipeline_wait_prior(0); // for the tiles after the last
    }
    unsigned again =
        put_totals(g, OF_KEYS ? DK : DQ, t.split, matrix, line0, dx);
    if (OF_KEYS)
        again |= put_totals(g, DV, t.split, matrix, line0, dy);
    for_flagged_rows(again, [&](unsigned row) {
        sweep_line<OF_KEYS, M::DK / 32, M::QUERIES, M::KEYS>(g, t, line0 + row,
                                                             false);
    });
}

template <typename M>
__global__ void __launch_bounds__(M::THREADS,
                                  (M::DK == 32 ? 384 : 256) / M::THREADS)
    sweep_by_warps(const __grid_constant__ sweeps g)
{
    extern __shared__ __align__(128) uint4 tiles[];
    if (g.verdicts)
        await_earlier_kernel();
    for (unsigned n = blockIdx.x; n < sweeps_in<M::QUERIES>(g);
         n += gridDim.x) {
        sweep t = sweep_of<M::QUERIES>(g, n);
        if (g.is_fit(t.head(g, 0)))
            continue;
        if (t.of_keys)
            sweep_strips<M, true>(g, t, tiles);
        for (unsigned e = t.first; !t.of_keys && e < t.end; e++)
            sweep_strips<M, false>(g, t.only(e), tiles);
    }
}

template <typename M> static void launch(pp_call *call, const sweeps &g)
{
    size_t bytes = 2UL * (M::Q_BYTES + M::K_BYTES),
           blocks = sweeps_in<M::QUERIES>(g);
    if (g.verdicts) // most likely there is nothing to do
        blocks = smaller(blocks, 2 * call->multiprocessors);
    if (pp_allow_shared(call, sweep_by_warps<M>, bytes))
        launch_early(call, sweep_by_warps<M>, blocks, M::THREADS, bytes, g);
}

void pp_sweep_in_tf32(pp_call *call, sweeps g)
{
    const heads &h = g.h;
    g.notes[0] = g.plain_notes;
    g.x[0] = in_place(h.q, h.of_q, 4, h.dk),
    g.y[0] = in_place(g.dr, g.of_dr, 4, h.dv);
    g.x[1] = in_place(h.k, h.of_k, 4, h.dk),
    g.y[1] = in_place(h.v, h.of_v, 4, h.dv);
    with_short_width(h, [&](auto width) {
        constexpr int D = decltype(width)::value;
        if (h.m <= 32 && h.n <= 32) // more warps would have no lines
            launch<warp_tf32<D, 32, 2>>(call, g);
        else
            launch<warp_tf32<D, 32, 4>>(call, g);
    });
}
