// Tangled from the chapter coalescing; edit that.
// Transposing a row-major matrix of any type, in the default stream.
#pragma once
#include "parperf/core/core.h"

template <typename T>
__global__ void transpose_tiles(T *to, const T *from, size_t rows,
                                size_t columns)
{
    __shared__ T tile[32][32 + 1];
    size_t across = (columns + 31) / 32, x = threadIdx.x;
    size_t i0 = blockIdx.x / across * 32, j0 = blockIdx.x % across * 32;
    for (int y = threadIdx.y, turn = 0; turn < 4; turn++, y += 8)
        if (i0 + y < rows && j0 + x < columns)
            tile[y][x] = from[(i0 + y) * columns + j0 + x];
    __syncthreads();
    for (int y = threadIdx.y, turn = 0; turn < 4; turn++, y += 8)
        if (i0 + x < rows && j0 + y < columns)
            to[(j0 + y) * rows + i0 + x] = tile[x][y];
}

template <typename T>
void transpose(T *to, const T *from, size_t rows, size_t columns)
{
    size_t tiles = tiles_in(rows, 32) * tiles_in(columns, 32);
    transpose_tiles<T><<<tiles, dim3(32, 8)>>>(to, from, rows, columns);
}
