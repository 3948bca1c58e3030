// Tangled from the chapter any-shape; edit that.
// Sharing a sum among blocks, and among the threads of a block.
#pragma once
#include "parperf/gemm/any/choice.h"
#include "parperf/ptx/dependent_launch.cuh"
#include "parperf/gemm/tensor/factors.cuh"

struct task {
    factor a, b;
    output out;             // C, or the first piece's partial sums
    unsigned K, terms;      // in the whole sum; in a piece
    unsigned across, tiles; // tiles in a row of the output; in all of it
    unsigned shares;        // tiles times pieces
    struct {
        unsigned terms;
        size_t a, b, c;
    } apart; // from a piece to the next
};

struct share {
    unsigned i, j, first, end; // the tile's corner; the piece's terms
    factor a, b;
    output out;

    __device__ share(const task &t, unsigned number, int tall, int wide)
        : a(t.a), b(t.b), out(t.out)
    {
        unsigned piece = number / t.tiles, tile = number % t.tiles;
        i = tile / t.across * tall, j = tile % t.across * wide;
        first = piece * t.apart.terms, end = min(first + t.terms, t.K);
        a.x += piece * t.apart.a, b.x += piece * t.apart.b;
        out.c += piece * t.apart.c;
    }
};

struct thread_layout {
    unsigned width, splits;
    unsigned apart; // from a split to the next, in threads: 1 or width

    __device__ unsigned split_index() const
    {
        return threadIdx.x >> (__ffs((int)apart) - 1) & (splits - 1);
    }

    __device__ unsigned line() const
    {
        return apart == width ? threadIdx.x & (width - 1)
                              : threadIdx.x >> (__ffs((int)splits) - 1);
    }

    // add the splits' sums
    template <int N> __device__ void add(float (&sums)[N], float *given) const
    {
        unsigned t = threadIdx.x, me = split_index(), half = splits / 2;
        for (; half * apart >= 32; half /= 2) {
            for (int e = 0; e < N; e++)
                if (me >= half && me < 2 * half)
                    given[e * blockDim.x + t] = sums[e];
            __syncthreads();
            for (int e = 0; e < N; e++)
                if (me < half)
                    sums[e] += given[e * blockDim.x + t + half * apart];
        }
        for (; half; half /= 2)
            for (float &sum : sums)
                sum += __shfl_down_sync(~0U, sum, half * apart);
    }
};

// These launch one of the library's kernels, named by its number.
void pp_directly(pp_call *, int kernel, const task &, thread_layout);
void pp_by_slices(pp_call *, int kernel, const task &);
void pp_fused(pp_call *, int kernel, const task &);
void pp_add_pieces(pp_call *, const product &, const float *partial,
                   unsigned pieces);
