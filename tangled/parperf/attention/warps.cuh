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
__device__ void fetch_tile(uint4 *tile, const operand &x, size_t head,
                           unsigned line0, unsigned term0)
{
    constexpr int EACH = 16 * M::PARTS / sizeof(typename M::T); // in a piece
    int piece = threadIdx.x % PIECES, mine = threadIdx.x / PIECES;
    int lines = x.lines - line0 - mine, pieces = x.width - term0 / EACH - piece;
#pragma unroll
    for (int part = 0; part < M::PARTS; part++)
#pragma unroll
        for (int line = 0; line < LINES; line += M::THREADS / PIECES) {
            const uint4 *from =
                x.line(head * M::PARTS + part, line0 + mine + line);
            move_on(from, term0 / EACH + piece);
            if (line + M::THREADS / PIECES > LINES && line + mine >= LINES)
                continue;
#pragma unroll
            for (int at = 0; at < TERMS / EACH; at += PIECES)
                copy_or_clear(tile + place<LINES>(line,
                                                  part * TERMS / EACH + at,
                                                  mine, piece),
                              from + at, line < lines && at < pieces);
        }
    __pipeline_commit();
}

template <typename M>
__global__ void __launch_bounds__(M::THREADS) attend_by_warps(staged g)
{
    extern __shared__ __align__(128) uint4 tiles[];
    uint4 *q = tiles, *k = q + M::Q_BYTES / 16, *v = k + M::K_BYTES / 16;
    await_earlier_kernel();
    task t = task_of<M>(g, blockIdx.x);
    unsigned i = t.i0 + threadIdx.x / 32 * 16;
    auto x = start_softmax<M>(g, t, i);
    typename M::Real total[M::DV / 2] = {};
    fetch_tile<M, M::QUERIES, M::DK>(q, g.q, t.head, t.i0, 0);
    fetch_tile<M, M::KEYS, M::DK>(k, g.k, t.head, t.first * M::KEYS, 0);
    for (unsigned step = t.first; step < t.end; step++) {
        unsigned j0 = step * M::KEYS;
        typename M::Real s[M::KEYS / 2] = {};
        __pipeline_wait_prior(0);
        __syncthreads();
        fetch_tile<M, M::KEYS, M::DV>(v, g.v, t.head, j0, t.t0);
        M::score(s, q, k);
        __pipeline_wait_prior(0);
        __syncthreads();
        mask(s, g.h, i, j0);
        fetch_tile<M, M::KEYS, M::DK>(k, g.k, t.head, j0 + M::KEYS, 0);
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
