// Tangled from the chapter elementwise; edit that.
#include "elementwise/job.h"
#include "harness/launch.cuh"

static __global__ void per_row_column_kernel(const int64_t *a, const int64_t *b,
                                             int64_t *c, size_t m, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t j = 0; i < m && j < n; j++) {
        // compute element i, j
        c[i * n + j] = formula(a[i * n + j], b[j * m + i]);
    }
}

static __global__ void per_column_row_kernel(const int64_t *a, const int64_t *b,
                                             int64_t *c, size_t m, size_t n)
{
    size_t j = ((size_t)blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x +
               threadIdx.x;
    for (size_t i = 0; i < m && j < n; i++) {
        // compute element i, j
        c[i * n + j] = formula(a[i * n + j], b[j * m + i]);
    }
}

static __global__ void per_element_kernel(const int64_t *a, const int64_t *b,
                                          int64_t *c, size_t m, size_t n,
                                          unsigned first_y)
{
    unsigned block = (first_y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned e = (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    size_t i = e / (unsigned)n, j = e % (unsigned)n;
    if (i < m)
        // compute element i, j
        c[i * n + j] = formula(a[i * n + j], b[j * m + i]);
}

static __global__ void tiled(const int64_t *__restrict__ a,
                             const int64_t *__restrict__ b,
                             int64_t *__restrict__ c, size_t m, size_t n)
{
    __shared__ int64_t tile[32][33];
    unsigned across = (n + 31) / 32, x = threadIdx.x;
    size_t i0 = 32 * (size_t)(blockIdx.x / across);
    size_t j0 = 32 * (size_t)(blockIdx.x % across);
    // load four elements of A into mine, and four of B into the tile
    int64_t mine[4], theirs[4];
    for (unsigned turn = 0, y = threadIdx.y; turn < 4; turn++, y += 8) {
        mine[turn] = i0 + y < m && j0 + x < n ? a[(i0 + y) * n + j0 + x] : 0;
        theirs[turn] = j0 + y < n && i0 + x < m ? b[(j0 + y) * m + i0 + x] : 0;
    }
    for (unsigned turn = 0; turn < 4; turn++)
        tile[threadIdx.y + 8 * turn][x] = theirs[turn];
    __syncthreads();
    for (unsigned turn = 0, y = threadIdx.y; turn < 4; turn++, y += 8)
        if (i0 + y < m && j0 + x < n)
            c[(i0 + y) * n + j0 + x] = formula(mine[turn], tile[x][y]);
}

#define MATRICES job->gpu_a, job->gpu_b, job->gpu_c, job->m, job->n

extern "C" void gpu_rows(struct job *job)
{
    per_row_column_kernel<<<tiles_in(job->m, 1024), 1024>>>(MATRICES);
}

extern "C" void gpu_columns(struct job *job)
{
    per_column_row_kernel<<<tiles_in(job->n, 1024), dim3(32, 32)>>>(MATRICES);
}

extern "C" void gpu_spread(struct job *job)
{
    per_column_row_kernel<<<tiles_in(job->n, 64), dim3(32, 2)>>>(MATRICES);
}

extern "C" void gpu_elements(struct job *job)
{
    size_t tall = tiles_in(job->m, 64), band = band_height(1);
    for (size_t first = 0; first < tall; first += band) {
        dim3 grid(tiles_in(job->n, 16), smaller(band, tall - first));
        per_element_kernel<<<grid, dim3(64, 16)>>>(MATRICES, first);
    }
}

extern "C" void gpu_tiled(struct job *job)
{
    size_t tiles = tiles_in(job->m, 32) * tiles_in(job->n, 32);
    tiled<<<tiles, dim3(32, 8)>>>(MATRICES);
}

extern "C" void gpu_copy(struct job *job)
{
    size_t half = 12 * job->m * job->n;
    CUDA(cudaMemcpyAsync(job->gpu_spare + half, job->gpu_spare, half,
                         cudaMemcpyDeviceToDevice));
}
