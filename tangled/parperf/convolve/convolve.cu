// Tangled from the chapter conv2d; edit that.
#include "parperf/convolve/convolve.h"
#include "parperf/core/call.cuh"
#include <string.h>

template <int WEIGHTS> struct Filter {
    int at[WEIGHTS];
    uint32_t safe;
};

static __device__ bool inside(long i, long j, const convolution &s)
{
    return (size_t)i < (size_t)s.rows && (size_t)j < (size_t)s.columns;
}

template <bool ALIGNED>
static __device__ void load_four(int *x, const int *m, long i, long j,
                                 const convolution &s)
{
    int4 v = make_int4(0, 0, 0, 0);
    if (ALIGNED && inside(i, j, s))
        v = *(const int4 *)&m[i * s.ld_m + j];
    x[0] = v.x, x[1] = v.y, x[2] = v.z, x[3] = v.w;
    for (int e = 0; e < 4 && !ALIGNED; e++)
        if (inside(i, j + e, s))
            x[e] = m[i * s.ld_m + j + e];
}

template <bool ALIGNED>
static __device__ void store_four(int *c, long i, long j, const convolution &s,
                                  const int *x)
{
    if (ALIGNED && inside(i, j, s))
        *(int4 *)&c[i * s.ld_c + j] = make_int4(x[0], x[1], x[2], x[3]);
    for (int e = 0; e < 4 && !ALIGNED; e++)
        if (inside(i, j + e, s))
            c[i * s.ld_c + j + e] = x[e];
}

static __device__ void strip_exactly(int *c, const convolution &v, long i0,
                                     long j0, int rows, const int *filter,
                                     int k)
{
#pragma unroll 1
    for (int e = 0; e < 4 * rows; e++)
        if (long i = i0 + e / 4, j = j0 + e % 4; inside(i, j, v))
            c[i * v.ld_c + j] = exact_sum(&v, i, j, filter, k);
}

template <int K, int ROWS, bool ALIGNED>
static __global__ void strips(int *__restrict__ c, const int *__restrict__ m,
                              const __grid_constant__ Filter<9 * 9> filter,
                              convolution v, long first_row)
{
    long i0 = first_row + ((long)blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
    long j0 = ((long)blockIdx.x * blockDim.x + threadIdx.x) * 4;
    int sum[ROWS][4] = {};
    uint32_t farthest = 0;
#pragma unroll
    for (int y = 0; y < ROWS + K - 1; y++) {
        int x[12];
        for (int part = 0; part < 12; part += 4)
            load_four<ALIGNED>(x + part, m, i0 + y - K / 2, j0 - 4 + part, v);
        for (int e = 4 - K / 2; e < 8 + K / 2; e++)
            farthest = farther(farthest, x[e], filter.safe);
#pragma unroll
        // add this row's share to every sum that wants it
        for (int a = 0; a < K; a++)
            if (y - a >= 0 && y - a < ROWS)
                for (int b = 0; b < K; b++)
                    for (int j = 0; j < 4; j++)
                        sum[y - a][j] +=
                            x[4 + j + b - K / 2] * filter.at[a * K + b];
        if (y >= K - 1)
            store_four<ALIGNED>(c, i0 + y - (K - 1), j0, v, sum[y - (K - 1)]);
    }
    if (farthest > 2 * filter.safe)
        strip_exactly(c, v, i0, j0, ROWS, filter.at, K);
}

template <int K, int ROWS> static void launch(pp_call &call, convolution v)
{
    Filter<9 * 9> filter = {{}, safe_magnitude(&v)};
    memcpy(filter.at, v.filter, sizeof(int) * K * K);
    dim3 block(32, 4);
    size_t tall = block.y * (size_t)ROWS, band = call.tallest_grid * tall;
    bool ragged = (v.columns | v.ld_m | v.ld_c) % 4 ||
                  ((uintptr_t)v.m | (uintptr_t)v.c) % 16;
    auto kernel = ragged ? strips<K, ROWS, false> : strips<K, ROWS, true>;
    for (size_t i = 0; i < (size_t)v.rows; i += band) {
        dim3 grid(tiles_in(v.columns, 4 * (size_t)block.x),
                  tiles_in(smaller(band, v.rows - i), tall));
        pp_launch(&call, kernel, grid, block, 0, v.c, v.m, filter, v, i);
    }
}

constexpr int PIECE = 31, SIDE = 32, STAGED = SIDE + PIECE - 1;

// The piece is `tall` by `wide`, and begins at row a0 and column b0.
static __global__ void add_piece(Filter<PIECE * PIECE> filter, convolution v,
                                 long a0, long b0, int tall, int wide)
{
    __shared__ int m[STAGED][STAGED];
    long across = (v.columns + SIDE - 1) / SIDE;
    long i0 = blockIdx.x / across * SIDE, j0 = blockIdx.x % across * SIDE;
    int y = threadIdx.y, x = threadIdx.x;
    uint32_t farthest = 0;
    for (int a = y; a < SIDE + tall - 1; a += SIDE / 4)
        for (int b = x; b < SIDE + wide - 1; b += SIDE) {
            long i = i0 + a0 + a - v.k / 2, j = j0 + b0 + b - v.k / 2;
            m[a][b] = inside(i, j, v) ? v.m[i * v.ld_m + j] : 0;
            farthest = farther(farthest, m[a][b], filter.safe);
        }
    auto add_as = [&](auto zero) {
        decltype(zero) sum[4] = {};
        for (int a = 0; a < tall; a++)
            for (int b = 0; b < wide; b++)
                for (int r = 0; r < 4; r++)
                    sum[r] += decltype(zero)(m[4 * y + r + a][x + b]) *
                              filter.at[a * PIECE + b];
        long i = i0 + 4L * y, j = j0 + x;
        for (int r = 0; r < 4 && inside(i, j, v); r++, i++) {
            int *c = &v.c[i * v.ld_c + j], before = a0 || b0 ? *c : 0;
            *c = before == PP_NO_SUM ? before
                                     : if_it_fits((__int128)sum[r] + before);
        }
    };
    if (__syncthreads_or(farthest > 2 * filter.safe))
        add_as(__int128());
    else
        add_as(0);
}

static void in_pieces(pp_call &call, convolution v)
{
    size_t blocks = tiles_in(v.rows, SIDE) * tiles_in(v.columns, SIDE);
    uint32_t safe = safe_magnitude(&v);
    for (long a0 = 0; a0 < v.k; a0 += PIECE)
        for (long b0 = 0; b0 < v.k; b0 += PIECE) {
            size_t tall = smaller(PIECE, v.k - a0);
            size_t wide = smaller(PIECE, v.k - b0);
            Filter<PIECE *PIECE> filter = {{}, safe};
            for (size_t a = 0; a < tall; a++)
                memcpy(filter.at + a * PIECE, v.filter + (a0 + a) * v.k + b0,
                       4 * wide);
            pp_launch(&call, add_piece, blocks, dim3(SIDE, SIDE / 4), 0, filter,
                      v, a0, b0, tall, wide);
        }
}

pp_status pp_convolve_strips(const pp_gpu *gpu, convolution v, int rows)
{
    auto kernels = v.k == 3   ? (rows == 2 ? launch<3, 2> : launch<3, 4>)
                   : v.k == 5 ? (rows == 2 ? launch<5, 2> : launch<5, 4>)
                   : v.k == 7 ? (rows == 2 ? launch<7, 2> : launch<7, 4>)
                   : v.k == 9 ? (rows == 2 ? launch<9, 2> : launch<9, 4>)
                              : in_pieces;
    pp_call call = pp_begin(gpu);
    if (pp_ok(&call))
        kernels(call, v);
    return pp_end(&call);
}
