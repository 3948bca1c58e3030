// Tangled from the chapter matrix-chain; edit that.
#include "matrix-chain/bytes.cuh"
#include <mma.h>

// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): as before
using namespace nvcuda::wmma;
using left_part = fragment<matrix_a, 16, 16, 16, signed char, row_major>;
using right_part = fragment<matrix_b, 16, 16, 16, signed char, col_major>;
using sum_part = fragment<accumulator, 16, 16, 16, int>;

template <int DIGITS> __global__ void __launch_bounds__(512) by_wmma(product p)
{
    __shared__ __align__(32) int4 slice[DIGITS + 1][4][64 + 2];
    __shared__ __align__(32) int tile[64][64 + 8];
    int across = p.width / 64, t = threadIdx.x;
    int i0 = blockIdx.x / across * 64, j0 = blockIdx.x % across * 64;
    int warp_i = t / 128 * 16, warp_j = t / 32 % 4 * 16;
    sum_part sums[DIGITS];
    for (sum_part &sum : sums)
        fill_fragment(sum, 0);
    for (int k0 = 0; k0 < p.depth; k0 += 64) {
        // copy 64 columns of each digit, and of the right factor, to slice
        for (int part = t / 256, y = t % 256 / 4; part <= DIGITS; part += 2) {
            const int8_t *row =
                part < DIGITS ? p.left + (part * p.height + i0 + y) * p.depth
                              : p.right + (j0 + y) * p.depth;
            slice[part][t % 4][y] = *(const int4 *)(row + k0 + t % 4 * 16);
        }
        __syncthreads();
        // multiply them, sixteen at a time
        for (int step = 0; step < 4; step++) {
            left_part a;
            right_part b;
            load_matrix_sync(b, (signed char *)&slice[DIGITS][step][warp_j],
                             16);
            for (int d = 0; d < DIGITS; d++) {
                load_matrix_sync(a, (signed char *)&slice[d][step][warp_i], 16);
                mma_sync(sums[d], a, b, sums[d]);
            }
        }
        __syncthreads();
    }
    // join the digits, and put the warp's sums in tile
    for (int d = DIGITS - 1; d > 0; d--)
        for (int e = 0; e < sum_part::num_elements; e++)
            sums[d - 1].x[e] += 256 * sums[d].x[e];
    store_matrix_sync(&tile[warp_i][warp_j], sums[0], 64 + 8, mem_row_major);
    __syncthreads();
    // store tile
    for (int y = t / 64, j = j0 + t % 64; y < 64; y += 8) {
        int i = i0 + y, value = tile[y][t % 64];
        for (int d = 0; DIGITS == 1 && d < 3; d++, value = (value + 128) >> 8)
            p.digits[(d * p.height + i) * p.width + j] = (int8_t)value;
        if (DIGITS == 3 && i < p.rows && j < p.columns)
            p.y[i * p.row_step + j * p.column_step] = value;
    }
}
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

struct whole_fragments;

template <> void launch<whole_fragments, 1>(product p)
{
    by_wmma<1><<<p.height / 64 * p.width / 64, 512>>>(p);
}

template <> void launch<whole_fragments, 3>(product p)
{
    by_wmma<3><<<p.height / 64 * p.width / 64, 512>>>(p);
}

extern "C" void gpu_wmma(struct job *job)
{
    run_in_bytes<whole_fragments>(job);
}
