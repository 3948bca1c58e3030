// Tangled from the chapter matrix-chain; edit that.
// The factors U, V and W, in any type.
#pragma once
#include "matrix-chain/stages.cuh"

template <typename T> struct factor {
    const int *straight, *turned;
    int rows, columns;
    int height = 0, pitch = 0, tiles = 0; // with its padding
    T *out = NULL;
};

template <typename T> struct chain {
    factor<T> u, v, w;
    T *spare = NULL; // room for some matrices of the largest size
};

template <typename T> __device__ void make_tile(factor<T> f, int number)
{
    __shared__ int tile[32][33];
    int x = threadIdx.x, across = (f.pitch + 31) / 32, mine[4], theirs[4];
    int i0 = number / across * 32, j0 = number % across * 32;
    for (int turn = 0, y = threadIdx.y; turn < 4; turn++, y += 8) {
        mine[turn] = element(f.straight, f.rows, f.columns, i0 + y, j0 + x);
        theirs[turn] = element(f.turned, f.columns, f.rows, j0 + y, i0 + x);
    }
    for (int turn = 0; turn < 4; turn++)
        tile[threadIdx.y + 8 * turn][x] = theirs[turn];
    __syncthreads();
    for (int turn = 0, y = threadIdx.y; turn < 4; turn++, y += 8)
        if (i0 + y < f.height && j0 + x < f.pitch)
            f.out[(i0 + y) * f.pitch + j0 + x] = (T)(mine[turn] + tile[x][y]);
}

template <typename T> __global__ void make_factors(chain<T> c)
{
    int b = blockIdx.x, second = b - c.u.tiles, third = second - c.v.tiles;
    make_tile(second < 0  ? c.u
              : third < 0 ? c.v
                          : c.w,
              second < 0  ? b
              : third < 0 ? second
                          : third);
}

template <typename T> void launch_factors(chain<T> c)
{
    make_factors<T><<<c.u.tiles + c.v.tiles + c.w.tiles, dim3(32, 8)>>>(c);
}

template <typename T>
chain<T> chain_for(const struct job *job, int unit, size_t spares = 3)
{
    int p = job->p, q = job->q, r = job->r, s = job->s;
    factor<T> sum = {job->gpu_a, job->gpu_b, p, q},
              d = {job->gpu_d, NULL, s, r};
    chain<T> c = {sum, {NULL, job->gpu_c, r, q}, d};
    if (!left_first(job))
        c = {d, {job->gpu_c, NULL, q, r}, sum};
    // pad each factor to a multiple of the unit, and find room for it
    size_t most = (size_t)LARGEST * LARGEST;
    c.spare = (T *)gpu_scratch((3 + spares) * most * sizeof(T));
    factor<T> *factors[] = {&c.u, &c.v, &c.w};
    for (factor<T> *f : factors) {
        f->height = tiles_in(f->rows, unit) * unit;
        f->pitch = tiles_in(f->columns, unit) * unit;
        f->tiles = tiles_in(f->height, 32) * tiles_in(f->pitch, 32);
        f->out = c.spare, c.spare += most;
    }
    return c;
}
