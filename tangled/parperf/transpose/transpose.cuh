// Tangled from the chapter transpose; edit that.
// Transposition through tiles, with several elements for each thread.
#pragma once
#include "parperf/core/call.cuh"

template <typename Pair> __device__ Pair conjugate(Pair z)
{
    return {z.x, -z.y};
}

static __device__ inline float conjugate(float x)
{
    return x;
}

struct shape {
    unsigned rows, columns; // of the input
    size_t ld_in, ld_out;   // leading dimensions
};

template <typename T> constexpr int SIDE = 256 / sizeof(T); // of a tile

template <typename T, int EXTRA, bool DOWN>
static __global__ void several(T *__restrict__ out, const T *__restrict__ in,
                               shape s)
{
    constexpr int ROWS = SIDE<T> + EXTRA;
    __shared__ T tile[ROWS][SIDE<T> + 1];
    unsigned x = threadIdx.x, y = threadIdx.y;
    unsigned fast = SIDE<T> * blockIdx.x, slow = SIDE<T> * blockIdx.y;
    unsigned i0 = (DOWN ? fast : slow) - EXTRA, j0 = DOWN ? slow : fast;
    // load ROWS rows from row i0, and put them in the tile
    T z[(ROWS + 7) / 8];
#pragma unroll
    for (int turn = 0; turn < (ROWS + 7) / 8; turn++) {
        unsigned r = y + 8 * turn, i = i0 + r;
        bool wanted = r < ROWS && i < s.rows && j0 + x < s.columns;
        z[turn] = wanted ? in[i * s.ld_in + j0 + x] : T{};
    }
#pragma unroll
    for (int turn = 0; turn < (ROWS + 7) / 8; turn++)
        if (y + 8 * turn < ROWS)
            tile[y + 8 * turn][x] = conjugate(z[turn]);
    __syncthreads();
    // store the tile's columns
#pragma unroll
    for (int turn = 0; turn < SIDE<T> / 8; turn++) {
        unsigned column = y + 8 * turn, j = j0 + column;
        T *row = out + j * s.ld_out;
        unsigned shift = EXTRA - (uintptr_t)row / sizeof(T) % (EXTRA + 1);
        unsigned i = i0 + shift + x;
        if (j < s.columns && i < s.rows)
            row[i] = tile[shift + x][column];
    }
}

template <int EXTRA, bool DOWN, typename T>
void in_tiles(pp_call &call, size_t rows, size_t columns, const T *in,
              size_t ld_in, T *out, size_t ld_out)
{
    size_t most_x = 1 << 30, most_y = call.tallest_grid * SIDE<T>;
    size_t most_rows = DOWN ? most_x : most_y;
    size_t most_columns = DOWN ? most_y : most_x;
    for (size_t i = 0; i < rows; i += most_rows)
        for (size_t j = 0; j < columns; j += most_columns) {
            shape s = {(unsigned)smaller(most_rows, rows - i),
                       (unsigned)smaller(most_columns, columns - j), ld_in,
                       ld_out};
            size_t down = tiles_in(s.rows + EXTRA, SIDE<T>);
            size_t across = tiles_in(s.columns, SIDE<T>);
            dim3 grid = DOWN ? dim3(down, across) : dim3(across, down);
            pp_launch(&call, several<T, EXTRA, DOWN>, grid, dim3(SIDE<T>, 8), 0,
                      out + j * ld_out + i, in + i * ld_in + j, s);
        }
}
