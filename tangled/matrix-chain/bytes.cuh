// Tangled from the chapter matrix-chain; edit that.
// The chain as products of bytes, with any engine.
#pragma once
#include "matrix-chain/factors.cuh"
#include <cuda_pipeline.h>

struct product {
    const int8_t *left, *right;
    int height, width, depth; // padded
    int8_t *digits;           // the result of the first product
    int *y;                   // that of the second
    int rows, columns, row_step, column_step;
};

// No dimension is above 1024, so every offset fits in an int.
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result)
template <int PITCH, int DIGITS>
__device__ void fetch(int4 *slice, struct product p, int i0, int j0, int n)
{
    int y = threadIdx.x / 4, x = threadIdx.x % 4, k = 64 * n + 16 * x;
    for (int part = 0; part < DIGITS + 2 && k < p.depth; part++) {
        const int8_t *row =
            part < DIGITS ? p.left + (part * p.height + i0 + y) * p.depth
                          : p.right + (j0 + 64 * (part - DIGITS) + y) * p.depth;
        __pipeline_memcpy_async(slice + (64 * part + y) * PITCH + x, row + k,
                                16);
    }
    __pipeline_commit();
}

template <typename Engine, int DIGITS>
__global__ void __launch_bounds__(256) multiply(struct product p)
{
    extern __shared__ int4 slices[];
    const int ahead = Engine::SLICES - 1,
              each = (64 * DIGITS + 128) * Engine::PITCH;
    // find the tile's corner i0, j0, and the warp's within it
    int across = p.width / 128;
    int i0 = blockIdx.x / across * 64, j0 = blockIdx.x % across * 128;
    int warp_i = threadIdx.x / 128 * 32, warp_j = threadIdx.x / 32 % 4 * 32;
    int sums[DIGITS][4][8] = {};
    for (int n = 0; n < ahead; n++)
        fetch<Engine::PITCH, DIGITS>(slices + n * each, p, i0, j0, n);
    for (int n = 0; n < p.depth / 64; n++) {
        __pipeline_wait_prior(ahead - 1);
        __syncthreads();
        int4 *spare = slices + (n + ahead) % Engine::SLICES * each;
        fetch<Engine::PITCH, DIGITS>(spare, p, i0, j0, n + ahead);
        const int4 *slice = slices + n % Engine::SLICES * each;
        Engine::add(sums, slice + warp_i * Engine::PITCH,
                    slice + (64 * DIGITS + warp_j) * Engine::PITCH);
    }
    // join the digits, and store the register tile
#pragma unroll
    for (int turn = 0; turn < 4; turn++) {
        int i = i0 + warp_i + 8 * turn + Engine::row();
        int j = j0 + warp_j + Engine::column(), value[8] = {};
        for (int d = DIGITS - 1; d >= 0; d--)
            for (int e = 0; e < 8; e++)
                value[e] = 256 * value[e] + sums[d][turn][e];
        if (DIGITS == 1) {
            // store eight elements of the middle matrix, as digits
            for (int d = 0; d < 3; d++) {
                uint64_t bytes = 0;
                for (int e = 0; e < 8; e++) {
                    bytes |= (uint64_t)(value[e] & 255) << 8 * e;
                    value[e] = (value[e] + 128) >> 8;
                }
                *(uint64_t *)(p.digits + (d * p.height + i) * p.width + j) =
                    bytes;
            }
        } else if (i < p.rows) {
            // store eight elements of Y
            int *out = p.y + i * p.row_step + j * p.column_step;
            if (p.column_step == 1 && p.row_step % 4 == 0 &&
                j + 8 <= p.columns) {
                for (int e = 0; e < 8; e += 4)
                    *(int4 *)(out + e) = make_int4(value[e], value[e + 1],
                                                   value[e + 2], value[e + 3]);
            } else {
                for (int e = 0; e < 8; e++, out += p.column_step)
                    if (j + e < p.columns)
                        *out = value[e];
            }
        }
    }
}
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

template <typename Engine, int DIGITS> void launch(struct product p)
{
    size_t bytes =
        sizeof(int4) * Engine::SLICES * (64 * DIGITS + 128) * Engine::PITCH;
    int blocks = p.height / 64 * (p.width / 128);
    allow_shared(multiply<Engine, DIGITS>, bytes);
    multiply<Engine, DIGITS><<<blocks, 256, bytes>>>(p);
}

template <typename Engine> void run_in_bytes(struct job *job)
{
    chain<int8_t> c = chain_for<int8_t>(job, 128);
    int s = job->s, plain = left_first(job);
    struct product p = {c.u.out,   c.v.out,       c.u.height,   c.v.height,
                        c.v.pitch, c.spare,       job->gpu_x,   c.u.rows,
                        c.w.rows,  plain ? s : 1, plain ? 1 : s};
    run_stage(job, 1, [&] { launch_factors(c); });
    run_stage(job, 2, [&] { launch<Engine, 1>(p); });
    p.left = p.digits, p.right = c.w.out;
    p.width = c.w.height, p.depth = c.w.pitch;
    run_stage(job, 3, [&] { launch<Engine, 3>(p); });
}
