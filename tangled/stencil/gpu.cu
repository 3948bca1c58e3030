// Tangled from the chapter stencil; edit that.
#include "harness/launch.cuh"
#include "harness/library.h"
#include "stencil/job.h"

static __global__ void plain(trip g)
{
    ptrdiff_t across = (g.columns + 63) / 64;
    ptrdiff_t x = blockIdx.x % (unsigned)across * 64L + threadIdx.x;
    ptrdiff_t y = blockIdx.x / (unsigned)across * 4L + threadIdx.y;
    if (x >= g.columns || y >= g.rows)
        return;
    const float *c = g.in + y * g.in_pitch + x;
    g.out[y * g.out_pitch + x] =
        on_border(g, y, x)
            ? *c
            : HEATED(*c, *(c - g.in_pitch), c[g.in_pitch], c[-1], c[1], g.rate);
}

static __global__ __launch_bounds__(512) void tiled(trip g, unsigned across)
{
    __shared__ float tile[2][64][64];
    int d = g.steps, own = 64 - 2 * d, j = (int)threadIdx.x;
    ptrdiff_t x = (ptrdiff_t)(blockIdx.x % across) * own - d + j;
    ptrdiff_t top = (ptrdiff_t)(blockIdx.x / across) * own - d;
    for (int i = (int)threadIdx.y; i < 64; i += 8)
        tile[0][i][j] =
            in_grid(g, top + i, x) ? g.in[(top + i) * g.in_pitch + x] : 0;
    // do d steps in the tile
    __syncthreads();
    for (int step = 1; step <= d; step++) {
        float(*old)[64] = tile[1 - step % 2];
        for (int i = step + (int)threadIdx.y; i < 64 - step; i += 8)
            if (j >= step && j < 64 - step)
                tile[step % 2][i][j] =
                    on_border(g, top + i, x)
                        ? old[i][j]
                        : HEATED(old[i][j], old[i - 1][j], old[i + 1][j],
                                 old[i][j - 1], old[i][j + 1], g.rate);
        __syncthreads();
    }
    for (int i = d + (int)threadIdx.y; i < 64 - d; i += 8)
        if (j >= d && j < 64 - d && in_grid(g, top + i, x))
            g.out[(top + i) * g.out_pitch + x] = tile[d % 2][i][j];
}

static void on_gpu(struct job *job, int deepest, void (*go)(trip, void *))
{
    float *spare = (float *)gpu_scratch(4 * job->n * job->n);
    in_trips(whole_grid(job, GPU), job->steps, deepest, spare, job->n, go,
             NULL);
}

extern "C" void gpu_plain(struct job *job)
{
    on_gpu(job, 1, [](trip g, void *) {
        size_t blocks = tiles_in(g.columns, 64) * tiles_in(g.rows, 4);
        plain<<<blocks, dim3(64, 4)>>>(g);
    });
}

extern "C" void gpu_tiled(struct job *job)
{
    on_gpu(job, knob("depth"), [](trip g, void *) {
        size_t across = tiles_in(g.columns, 64 - 2 * g.steps);
        tiled<<<across * across, dim3(64, 8)>>>(g, across);
    });
}

static void with_depth(struct job *job, int deepest)
{
    pp_gpu gpu = gpu_with_work(pp_heat_work(job->n, job->n));
    require_success(
        pp_heat_cuda(&gpu, whole_grid(job, GPU), job->steps, deepest));
}

// clang-format off
extern "C" void gpu_columns(struct job *job) { with_depth(job, 1); }
extern "C" void gpu_pipelined(struct job *j) { with_depth(j, knob("depth")); }
// clang-format on

extern "C" void gpu_library(struct job *job)
{
    size_t n = job->n;
    pp_gpu gpu = gpu_with_work(pp_heat_work(n, n));
    require_success(
        pp_heat(&gpu, n, n, job->steps, RATE, job->gpu_in, n, job->gpu_out, n));
}

extern "C" void gpu_copies(struct job *job)
{
    on_gpu(job, 1, [](trip g, void *) {
        CUDA(cudaMemcpyAsync(g.out, g.in, 4 * g.rows * g.columns,
                             cudaMemcpyDeviceToDevice));
    });
}
