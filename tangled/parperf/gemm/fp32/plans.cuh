// Tangled from the chapter sgemm; edit that.
// The pipelined kernel, and its plans.
#pragma once
#include "parperf/gemm/fp32/gpu.cuh"
#include <cuda_pipeline.h>

template <typename P> struct shape : P {
    static constexpr int LANES_ACROSS = 32 / P::LANES_DOWN;
    static constexpr int THREADS = 32 * P::WARPS_DOWN * P::WARPS_ACROSS;
    static constexpr int TALL = P::WARPS_DOWN * P::LANES_DOWN * P::ROWS;
    static constexpr int WIDE = P::WARPS_ACROSS * LANES_ACROSS * P::COLUMNS;
    static constexpr int PITCH = TALL + P::PAD;      // of A's transposed slice
    static constexpr int B_SLICE = P::DEPTH * PITCH; // where it starts
    static constexpr int STAGE = B_SLICE + P::DEPTH * WIDE; // floats in all
    static constexpr size_t BYTES = sizeof(float) * P::STAGES * STAGE;
};

template <int RUN>
__device__ void copy_or_zero(float *to, const float *from, bool inside)
{
    if (inside)
        __pipeline_memcpy_async(to, from, RUN * sizeof(float));
    for (int e = 0; e < RUN && !inside; e++)
        to[e] = 0;
}

template <int RUN>
__device__ void write_run(float *to, const float *sums, float alpha, float beta)
{
    struct alignas(4 * RUN) run {
        float x[RUN];
    } scaled;
    for (int e = 0; e < RUN; e++) {
        scaled.x[e] = alpha * sums[e];
        if (beta != 0)
            scaled.x[e] += beta * to[e];
    }
    *(run *)to = scaled;
}

static __device__ inline void read_four(float *to, const float *from)
{
    float4 v = *(const float4 *)from;
    to[0] = v.x, to[1] = v.y, to[2] = v.z, to[3] = v.w;
}

template <typename S, int RUN> struct copier {
    // which elements a thread copies
    static constexpr int OF_A = S::TALL * S::DEPTH / S::THREADS; // copies
    static constexpr int OF_B = S::WIDE * S::DEPTH / S::THREADS / RUN;
    static constexpr int ACROSS = RUN == 1 ? 32 : 16; // threads in a row of B
    int a_row = threadIdx.x / 8, a_k = threadIdx.x % 8;
    int b_k = threadIdx.x / ACROSS, b_column = threadIdx.x % ACROSS * RUN;
    unsigned K, lda, ldb;
    int k0, rows, columns; // the step's first term; what lies inside C
    const float *a, *b;    // this thread's first element of each slice

    __device__ copier(const product &g, unsigned i0, unsigned j0)
        : K(g.K), lda(g.lda), ldb(g.ldb), k0(-(int)(-K % S::DEPTH)),
          rows(g.M - i0), columns(g.N - j0),
          a(g.a + (size_t)(i0 + a_row) * lda + (k0 + a_k)),
          b(g.b + (ptrdiff_t)(k0 + b_k) * ldb + j0 + b_column)
    {
    }

    __device__ void commit()
    {
        __pipeline_commit();
        int terms = k0 < (int)K - S::DEPTH ? S::DEPTH : 0;
        k0 += terms, a += terms, b += (size_t)terms * ldb;
    }

    // Starts one of `shares` equal shares of this thread's copies.
    template <bool TEST>
    __device__ void start(float *stage, int share, int shares) const
    {
#pragma unroll
        for (int e = 0; e < OF_A + OF_B; e++)
            if (e * shares / (OF_A + OF_B) == share)
                e < OF_A ? from_a<TEST>(stage, e)
                         : from_b<TEST>(stage, e - OF_A);
    }

    // copy one piece of a slice
    template <bool TEST> __device__ void from_a(float *stage, int e) const
    {
        int k = e % (S::DEPTH / 8) * 8,
            row = e / (S::DEPTH / 8) * S::THREADS / 8;
        copy_or_zero<1>(&stage[(a_k + k) * S::PITCH + a_row + row],
                        a + (size_t)row * lda + k,
                        !TEST || (k0 + a_k + k >= 0 && a_row + row < rows));
    }

    template <bool TEST> __device__ void from_b(float *stage, int e) const
    {
        constexpr int IN_A_ROW = S::WIDE / (ACROSS * RUN);
        int k = e / IN_A_ROW * S::THREADS / ACROSS;
        int column = e % IN_A_ROW * ACROSS * RUN;
        int to = S::B_SLICE + (b_k + k) * S::WIDE + b_column + column;
        bool inside = k0 + b_k + k >= 0 && b_column + column < columns;
        copy_or_zero<RUN>(stage + to, b + (size_t)k * ldb + column,
                          !TEST || inside);
    }
};

template <typename S> struct operands {
    float of_a[S::ROWS], of_b[S::COLUMNS];

    __device__ void load(const float *stage, int k, int y, int x)
    {
        const float *a = stage + (k * S::PITCH + y);
        const float *b = stage + (S::B_SLICE + k * S::WIDE + x);
        for (int r = 0; r < S::ROWS; r += 4)
            read_four(of_a + r, &a[r * S::LANES_DOWN]);
        for (int s = 0; s < S::COLUMNS; s += 4)
            read_four(of_b + s, &b[s * S::LANES_ACROSS]);
    }

    // add their products to a register tile
    __device__ void add_to(float (&acc)[S::ROWS][S::COLUMNS]) const
    {
        constexpr bool DOWN = S::SNAKE && S::ROWS < S::COLUMNS;
        constexpr int LENGTH = DOWN ? S::ROWS : S::COLUMNS;
#pragma unroll
        for (int e = 0; e < S::ROWS * S::COLUMNS; e++) {
            int line = e / LENGTH, along = e % LENGTH;
            if (S::SNAKE && line % 2)
                along = LENGTH - 1 - along;
            int r = DOWN ? along : line, s = DOWN ? line : along;
            acc[r][s] += of_a[r] * of_b[s];
        }
    }
};

template <typename S, int RUN, bool GUARDED>
__global__ void __launch_bounds__(S::THREADS, S::BLOCKS) pipelined(product g)
{
    extern __shared__ __align__(16) float stages[];
    if (g.wanted && !*g.wanted)
        return;
    // find the block's tile and the thread's register tile
    uint2 tile = tile_in_bands(blockIdx.x, (g.M - 1) / S::TALL + 1,
                               (g.N - 1) / S::WIDE + 1, S::BAND);
    unsigned top = tile.y * S::TALL, left = tile.x * S::WIDE;
    unsigned i0 = GUARDED ? top : min(top, g.M - S::TALL);
    unsigned j0 = GUARDED ? left : min(left, g.N - S::WIDE);
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    if (S::SQUARES) {
        // renumber the lanes so that each four make a square
        int down = lane / 16 * 2 + lane / 2 % 2,
            across = lane % 16 / 4 * 2 + lane % 2;
        lane = 8 * down + across;
    }
    int y = warp / S::WARPS_ACROSS * S::LANES_DOWN * S::ROWS +
            lane / S::LANES_ACROSS * 4;
    int x = warp % S::WARPS_ACROSS * S::LANES_ACROSS * S::COLUMNS +
            lane % S::LANES_ACROSS * 4;
    // start the first copies, and load the first operands
    copier<S, RUN> copy(g, i0, j0);
    int reading = 0, filling = (S::STAGES - 1) * S::STAGE;
    for (int stage = 0; stage < filling; stage += S::STAGE) {
        copy.template start<true>(stages + stage, 0, 1);
        copy.commit();
    }
    __pipeline_wait_prior(S::STAGES - 2);
    __syncthreads();
    operands<S> next[2];
    next[0].load(stages, 0, y, x);
    float acc[S::ROWS][S::COLUMNS] = {};
    for (unsigned done = 0; done < g.K; done += S::DEPTH) {
#pragma unroll
        for (int k = 0; k < S::DEPTH; k++) {
            if (k < S::SPREAD)
                copy.template start<GUARDED>(stages + filling, k, S::SPREAD);
            if (k == S::DEPTH - 1) {
                // move on to the next stage
                copy.commit();
                __pipeline_wait_prior(S::STAGES - 2);
                __syncthreads();
                filling = reading;
                reading = reading == (S::STAGES - 1) * S::STAGE
                              ? 0
                              : reading + S::STAGE;
            }
            next[(k + 1) % 2].load(stages + reading, (k + 1) % S::DEPTH, y, x);
            next[k % 2].add_to(acc);
        }
    }
    __pipeline_wait_prior(0);
    // write the elements of the register tile that belong to this tile
    constexpr int STORE = RUN == 1 ? 1 : S::STORE;
#pragma unroll
    for (int r = 0; r < S::ROWS; r++) {
        unsigned i = i0 + y + r / 4 * 4 * S::LANES_DOWN + r % 4;
        if (i < top || (GUARDED && i >= g.M))
            continue;
        float *row = g.c + (size_t)i * g.ldc + j0 + x;
#pragma unroll
        for (int s = 0; s < S::COLUMNS; s += STORE) {
            int at = s / 4 * 4 * S::LANES_ACROSS + s % 4;
            unsigned j = j0 + x + at;
            if (j >= left && (!GUARDED || j < g.N))
                write_run<STORE>(row + at, &acc[r][s], g.alpha, g.beta);
        }
    }
}

template <typename S, int RUN, bool GUARDED>
void launch(pp_call *call, const product &g)
{
    auto kernel = pipelined<S, RUN, GUARDED>;
    size_t tiles = tiles_in(g.M, S::TALL) * tiles_in(g.N, S::WIDE);
    if (pp_allow_shared(call, kernel, S::BYTES))
        pp_launch(call, kernel, tiles, S::THREADS, S::BYTES, g);
}

template <typename Plan> void follow(pp_call *call, const product &g)
{
    using S = shape<Plan>;
    bool in_fours = (g.N | g.ldb | g.ldc) % 4 == 0 &&
                    ((uintptr_t)g.b | (uintptr_t)g.c) % 16 == 0;
    if (g.M < S::TALL || g.N < S::WIDE || g.K < S::DEPTH)
        pp_multiply_guarded(call, g);
    else if (in_fours)
        launch<S, 4, false>(call, g);
    else
        launch<S, 1, false>(call, g);
}

struct staged {
    static constexpr int DEPTH = 16, STAGES = 3; // terms in a step; buffers
    static constexpr int ROWS = 8, COLUMNS = 8;  // of a thread's register tile
    static constexpr int LANES_DOWN = 2; // rows of register tiles in a warp
    static constexpr int WARPS_DOWN = 8, WARPS_ACROSS = 1; // in a block
    static constexpr int BLOCKS = 2; // on a multiprocessor
    static constexpr int PAD = 4;    // spare floats in a row of A's slice
    static constexpr int SQUARES = 0, SPREAD = 1, SNAKE = 0;
    static constexpr int BAND = 1, STORE = 1;
};

struct warp_tiles : staged {
    static constexpr int LANES_DOWN = 4, WARPS_DOWN = 4, WARPS_ACROSS = 2;
    static constexpr int SQUARES = 1;
};

struct long_tiles : warp_tiles {
    static constexpr int COLUMNS = 16, WARPS_ACROSS = 1;
};

struct spread : long_tiles {
    static constexpr int SPREAD = DEPTH - 2;
};

struct snaking : spread {
    static constexpr int SNAKE = 1;
};

struct banded : snaking {
    static constexpr int BAND = 16;
};

struct wide_stores : banded {
    static constexpr int STORE = 4;
};

template <int DOWN, int ACROSS, int TILE_ROWS, int TILE_COLUMNS, int TERMS,
          int RING, int FIT, int OVER>
struct variant : wide_stores {
    static constexpr int WARPS_DOWN = DOWN, WARPS_ACROSS = ACROSS;
    static constexpr int ROWS = TILE_ROWS, COLUMNS = TILE_COLUMNS;
    static constexpr int DEPTH = TERMS, STAGES = RING;
    static constexpr int BLOCKS = FIT, SPREAD = OVER;
};
struct full_tile : wide_stores {
    static constexpr int SQUARES = 0;
};
using half_tile = variant<2, 2, 8, 8, 16, 4, 3, 12>;
using small_tile = variant<2, 2, 4, 4, 16, 4, 4, 12>;

// These are compiled once, in product.cu.
extern template void follow<full_tile>(pp_call *, const product &);
extern template void follow<half_tile>(pp_call *, const product &);
extern template void follow<small_tile>(pp_call *, const product &);
