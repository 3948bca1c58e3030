// Tangled from the chapter flash-attention; edit that.
// Attention by mma.sync, for any method.
#pragma once
#include "parperf/attention/strips.cuh"
#include "parperf/gemm/tensor/warps.cuh"
#include "parperf/ptx/async_copy.cuh"

// The first two numbers are known when compiling, and line0 is a multiple of 8.
// The last two are the lane's own.
template <int LINES>
__device__ int place(int line0, int piece0, int line, int piece)
{
    int corner = (piece0 / PIECES * LINES + line0) * PIECES;
    return corner + line * PIECES + ((piece0 % PIECES + piece) ^ (line & 7));
}

template <typename M, int LINES, int TERMS>
__device__ void fetch_tile(uint4 *tile, const source &x, unsigned line0,
                           unsigned term0)
{
    constexpr int EACH = 16 * M::PARTS / sizeof(typename M::T); // in a piece
    constexpr int DOWN = M::THREADS / PIECES;
    int piece = threadIdx.x % PIECES, mine = threadIdx.x / PIECES;
    int lines = x.lines - line0 - mine, skipped = 16 * (term0 / EACH + piece);
    int bytes = (int)x.width - skipped;
    auto copy_all = [&](auto copy) {
#pragma unroll
        for (int part = 0; part < M::PARTS; part++) {
            const char *from =
                x.start + part * x.part + (line0 + mine) * x.row + skipped;
#pragma unroll
            for (int line = 0; line < LINES;
                 line += DOWN, move_on(from, DOWN * x.row))
#pragma unroll
                for (int at = 0; at < TERMS / EACH; at += PIECES)
                    if (line + DOWN <= LINES || line + mine < LINES)
                        copy(tile + place<LINES>(line, part * TERMS / EACH + at,
                                                 mine, piece),
                             from + 16L * at,
                             line < lines ? bytes - 16 * at : 0);
        }
    };
    if (EACH != 4 || x.aligned)
        copy_all([](uint4 *to, const char *from, int left) {
            copy_or_clear(to, (const uint4 *)from, left > 0);
        });
    else // only floats that have not been staged
        copy_all([](uint4 *to, const char *from, int left) {
            for (int e = 0; e < 4; e++)
                copy_async<4>(__cvta_generic_to_shared(to) + 4L * e,
                              (const float *)from + e, 4 * e >= left);
        });
    __pipeline_commit();
}

template <typename M>
__global__ void __launch_bounds__(M::THREADS)
    attend_by_warps(const __grid_constant__ staged g)
{
    extern __shared__ __align__(128) uint4 tiles[];
    uint4 *q = tiles, *k = q + M::Q_BYTES / 16, *v = k + M::K_BYTES / 16;
    await_earlier_kernel();
    task t = task_of<M>(g, blockIdx.x);
    unsigned i = t.i0 + threadIdx.x / 32 * 16;
    auto x = start_softmax<M>(g, t, i);
    typename M::Real total[M::DV / 2] = {};
    unsigned of_keys = t.head / g.h.group;
    source keys = g.k.of<M>(of_keys, t.n), values = g.v.of<M>(of_keys, t.n);
    fetch_tile<M, M::QUERIES, M::DK>(q, g.q.of<M>(t.head, g.h.m), t.i0, 0);
    fetch_tile<M, M::KEYS, M::DK>(k, keys, t.first * M::KEYS, 0);
    for (unsigned step = t.first; step < t.end; step++) {
        unsigned j0 = step * M::KEYS;
        typename M::Real s[M::KEYS / 2] = {};
        __pipeline_wait_prior(0);
        __syncthreads();
        fetch_tile<M, M::KEYS, M::DV>(v, values, j0, t.t0);
        M::score(s, q, k);
        __pipeline_wait_prior(0);
        __syncthreads();
        fetch_tile<M, M::KEYS, M::DK>(k, keys, j0 + M::KEYS, 0);
        mask<M>(s, g, t, i, j0);
        M::weigh(s, x);
        M::add_pv(total, x.rescale, s, v);
    }
    __pipeline_wait_prior(0); // for the tile after the last
    finish_strip<M>(g, t, i, total, x);
}

template <typename M> void launch_warps(pp_call *call, const staged &all)
{
    size_t bytes = M::Q_BYTES + M::K_BYTES + M::V_BYTES;
    if (pp_allow_shared(call, attend_by_warps<M>, bytes))
        run_tasks<M>(call, all, [&](const staged &g, unsigned tasks) {
            launch_early(call, attend_by_warps<M>, tasks, M::THREADS, bytes, g);
        });
}
