// Tangled from the chapter coalescing; edit that.
#include "harness/gpu.h"
#include "operators/rows.h"
#include "parperf/transpose/small_tiles.cuh"

constexpr size_t BLOCK = 256;

static __device__ inline float advance(float &accum, float a)
{
    return accum = sqrtf(accum) + a * a;
}

static __global__ void naive(float *b, const float *a, size_t rows)
{
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    float accum = 0;
    for (size_t j = 0; j < WIDTH && i < rows; j++)
        b[i * WIDTH + j] = advance(accum, a[i * WIDTH + j]);
}

static __global__ void by_columns(float *bt, const float *at, size_t rows)
{
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    float accum = 0;
    // walk down column i
    for (size_t j = 0; j < WIDTH && i < rows; j++)
        bt[j * rows + i] = advance(accum, at[j * rows + i]);
}

static __global__ void transpose_directly(float *at, const float *a,
                                          size_t rows)
{
    size_t e = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (e < rows * WIDTH)
        at[e % WIDTH * rows + e / WIDTH] = a[e];
}

static __global__ void staged(float *b, const float *a, size_t rows)
{
    __shared__ float tile[BLOCK][16 + 1];
    size_t t = threadIdx.x, top = (size_t)blockIdx.x * BLOCK;
    float accum = 0;
    for (size_t j0 = 0; j0 < WIDTH; j0 += 16) {
        // for each element of the tile that this thread moves
        for (size_t i = t / 16; i < BLOCK && top + i < rows; i += BLOCK / 16)
            tile[i][t % 16] = a[(top + i) * WIDTH + j0 + t % 16];
        __syncthreads();
        for (int j = 0; j < 16 && top + t < rows; j++)
            tile[t][j] = advance(accum, tile[t][j]);
        __syncthreads();
        // for each element of the tile that this thread moves
        for (size_t i = t / 16; i < BLOCK && top + i < rows; i += BLOCK / 16)
            b[(top + i) * WIDTH + j0 + t % 16] = tile[i][t % 16];
    }
}

constexpr int ROWS = 64, QUADS = WIDTH / 4;

static __global__ void wide(float4 *b, const float4 *a, size_t rows)
{
    __shared__ float4 tile[ROWS][QUADS + 1];
    size_t first = (size_t)blockIdx.x * ROWS * QUADS, last = rows * QUADS - 1;
    unsigned t = threadIdx.x;
#pragma unroll
    for (unsigned turn = 0, e = t; turn < QUADS; turn++, e += ROWS)
        tile[e / QUADS][e % QUADS] = a[min(first + e, last)];
    __syncthreads();
    // advance this thread's row, four floats at a time
    float accum = 0;
#pragma unroll 4
    for (int q = 0; q < QUADS; q++) {
        float4 v = tile[t][q];
        v.x = advance(accum, v.x);
        v.y = advance(accum, v.y);
        v.z = advance(accum, v.z);
        v.w = advance(accum, v.w);
        tile[t][q] = v;
    }
    __syncthreads();
#pragma unroll
    for (unsigned turn = 0, e = t; turn < QUADS; turn++, e += ROWS)
        if (first + e <= last)
            b[first + e] = tile[e / QUADS][e % QUADS];
}

extern "C" void gpu_transposed(struct job *job)
{
    size_t rows = job->rows;
    float *at = (float *)gpu_scratch(2 * rows * WIDTH * sizeof(float));
    float *bt = at + rows * WIDTH;
    transpose(at, job->gpu_a, rows, WIDTH);
    by_columns<<<tiles_in(rows, BLOCK), BLOCK>>>(bt, at, rows);
    transpose(job->gpu_b, bt, WIDTH, rows);
}

extern "C" void gpu_naive(struct job *j)
{
    naive<<<tiles_in(j->rows, BLOCK), BLOCK>>>(j->gpu_b, j->gpu_a, j->rows);
}

extern "C" void gpu_staged(struct job *j)
{
    staged<<<tiles_in(j->rows, BLOCK), BLOCK>>>(j->gpu_b, j->gpu_a, j->rows);
}

extern "C" void gpu_wide(struct job *j)
{
    wide<<<tiles_in(j->rows, ROWS), ROWS>>>((float4 *)j->gpu_b,
                                            (const float4 *)j->gpu_a, j->rows);
}

extern "C" void gpu_turn_direct(struct job *j)
{
    size_t blocks = tiles_in(j->rows * WIDTH, BLOCK);
    transpose_directly<<<blocks, BLOCK>>>(j->gpu_b, j->gpu_a, j->rows);
}

extern "C" void gpu_turn_tiled(struct job *j)
{
    transpose(j->gpu_b, j->gpu_a, j->rows, WIDTH);
}
