// Tangled from the chapter conv2d; edit that.
#include "conv2d/job.h"
#include "harness/launch.cuh"
#include "parperf/convolve/convolve.h"

static __global__ void plain(int *c, const int *m, const int *filter, long w,
                             long k)
{
    long e = (long)blockIdx.x * blockDim.x + threadIdx.x;
    long top = e / w - k / 2, left = e % w - k / 2;
    if (e >= w * w)
        return;
    int sum = 0;
    for (long a = max(0L, -top); a < min(k, w - top); a++)
        for (long b = max(0L, -left); b < min(k, w - left); b++)
            sum += m[(top + a) * w + left + b] * filter[a * k + b];
    c[e] = sum;
}

extern "C" void gpu_plain(struct job *job)
{
    plain<<<tiles_in(job->w * job->w, 256), 256>>>(
        job->gpu_c, job->gpu_m, job->gpu_filter, job->w, job->k);
}

constexpr int WIDE = 32, TALL = 16;

static __global__ void with_halo(int *c, const int *m, long w, int k,
                                 const int *filter)
{
    // load the tile and its halo
    extern __shared__ int tile[];
    int x = threadIdx.x, y = threadIdx.y, pitch = WIDE + k - 1;
    unsigned across = (w + WIDE - 1) / WIDE;
    long i0 = blockIdx.x / across * (long)TALL,
         j0 = blockIdx.x % across * (long)WIDE;
    for (int row = y; row < TALL + k - 1; row += TALL)
        for (int column = x; column < pitch; column += WIDE) {
            long i = i0 + row - k / 2, j = j0 + column - k / 2;
            bool inside = i >= 0 && i < w && j >= 0 && j < w;
            tile[row * pitch + column] = inside ? m[i * w + j] : 0;
        }
    __syncthreads();
    // apply filter to the tile
    int sum = 0;
    for (int a = 0; a < k; a++)
        for (int b = 0; b < k; b++)
            sum += tile[(y + a) * pitch + x + b] * filter[a * k + b];
    if (i0 + y < w && j0 + x < w)
        c[(i0 + y) * w + j0 + x] = sum;
}

constexpr size_t WIDEST_FILTER = 63;
static __constant__ int filter[WIDEST_FILTER * WIDEST_FILTER];

static __global__ void with_constants(int *c, const int *m, long w, int k)
{
    // load the tile and its halo
    extern __shared__ int tile[];
    int x = threadIdx.x, y = threadIdx.y, pitch = WIDE + k - 1;
    unsigned across = (w + WIDE - 1) / WIDE;
    long i0 = blockIdx.x / across * (long)TALL,
         j0 = blockIdx.x % across * (long)WIDE;
    for (int row = y; row < TALL + k - 1; row += TALL)
        for (int column = x; column < pitch; column += WIDE) {
            long i = i0 + row - k / 2, j = j0 + column - k / 2;
            bool inside = i >= 0 && i < w && j >= 0 && j < w;
            tile[row * pitch + column] = inside ? m[i * w + j] : 0;
        }
    __syncthreads();
    // apply filter to the tile
    int sum = 0;
    for (int a = 0; a < k; a++)
        for (int b = 0; b < k; b++)
            sum += tile[(y + a) * pitch + x + b] * filter[a * k + b];
    if (i0 + y < w && j0 + x < w)
        c[(i0 + y) * w + j0 + x] = sum;
}

template <typename Kernel, typename... Filter>
static void in_tiles(Kernel kernel, struct job *job, Filter... weights)
{
    size_t w = job->w, k = job->k;
    size_t blocks = tiles_in(w, WIDE) * tiles_in(w, TALL);
    size_t bytes = (WIDE + k - 1) * (TALL + k - 1) * sizeof(int);
    if (k > WIDEST_FILTER)
        skip_rung("its filter's side may be at most %zu", WIDEST_FILTER);
    kernel<<<blocks, dim3(WIDE, TALL), bytes>>>(job->gpu_c, job->gpu_m, w, k,
                                                weights...);
}

extern "C" void gpu_halo(struct job *job)
{
    in_tiles(with_halo, job, job->gpu_filter);
}

extern "C" void gpu_constant(struct job *job)
{
    size_t bytes = smaller(job->k * job->k * sizeof(int), sizeof filter);
    CUDA(cudaMemcpyToSymbolAsync(filter, job->gpu_filter, bytes, 0,
                                 cudaMemcpyDeviceToDevice));
    in_tiles(with_constants, job);
}

extern "C" void gpu_strips(struct job *job)
{
    long w = job->w, k = job->k;
    convolution v = {w, w, k, job->gpu_m, job->filter, job->gpu_c, w, w};
    require_success(pp_convolve_strips(NULL, v, knob("rows")));
}

extern "C" void gpu_copy(struct job *job)
{
    CUDA(cudaMemcpyAsync(job->gpu_c, job->gpu_m, job->w * job->w * sizeof(int),
                         cudaMemcpyDeviceToDevice));
}

extern "C" void gpu_madds(struct job *job)
{
    require_success(pp_gpu_multiply_adds(INT32, multiply_adds(job)));
}
