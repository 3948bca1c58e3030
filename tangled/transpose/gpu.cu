// Tangled from the chapter transpose; edit that.
#include "harness/launch.cuh"
#include "harness/library.h"
#include "parperf/transpose/pp_transpose.h"
#include "parperf/transpose/transpose.cuh"
#include "transpose/job.h"

static __global__ void naive(float2 *out, const float2 *in, size_t n,
                             size_t first)
{
    // find x and y, and the corner i0, j0 of this block's tile
    size_t x = threadIdx.x, y = threadIdx.y;
    size_t i0 = first + blockIdx.y * (size_t)32, j0 = blockIdx.x * (size_t)32;
    if (i0 + y < n && j0 + x < n)
        out[(j0 + x) * n + i0 + y] = conjugate(in[(i0 + y) * n + j0 + x]);
}

template <int PITCH>
__global__ void staged(float2 *out, const float2 *in, size_t n, size_t first)
{
    __shared__ float2 tile[32][PITCH];
    // find x and y, and the corner i0, j0 of this block's tile
    size_t x = threadIdx.x, y = threadIdx.y;
    size_t i0 = first + blockIdx.y * (size_t)32, j0 = blockIdx.x * (size_t)32;
    // turn the tile round in shared memory
    if (i0 + y < n && j0 + x < n)
        tile[y][x] = conjugate(in[(i0 + y) * n + j0 + x]);
    __syncthreads();
    if (j0 + y < n && i0 + x < n)
        out[(j0 + y) * n + i0 + x] = tile[x][y];
}

template <int EACH>
__global__ void coarsened(float2 *out, const float2 *in, size_t n, size_t first)
{
    __shared__ float2 tile[32][33];
    // find x and y, and the corner i0, j0 of this block's tile
    size_t x = threadIdx.x, y = threadIdx.y;
    size_t i0 = first + blockIdx.y * (size_t)32, j0 = blockIdx.x * (size_t)32;
    float2 z[EACH];
    for (size_t e = 0, r = y; e < EACH; e++, r += 32 / EACH)
        z[e] = i0 + r < n && j0 + x < n ? in[(i0 + r) * n + j0 + x] : float2{};
    for (size_t e = 0, r = y; e < EACH; e++, r += 32 / EACH)
        tile[r][x] = conjugate(z[e]);
    __syncthreads();
    for (size_t e = 0, r = y; e < EACH; e++, r += 32 / EACH)
        if (j0 + r < n && i0 + x < n)
            out[(j0 + r) * n + i0 + x] = tile[x][r];
}

template <typename Kernel>
static void in_bands(Kernel kernel, struct job *job, int each = 1)
{
    size_t n = job->n, band = band_height(32);
    for (size_t first = 0; first < n; first += band) {
        dim3 grid(tiles_in(n, 32), tiles_in(smaller(band, n - first), 32));
        kernel<<<grid, dim3(32, 32 / each)>>>(
            (float2 *)job->gpu_out, (const float2 *)job->gpu_in, n, first);
    }
}

extern "C" void gpu_coarsened(struct job *job)
{
    switch (int each = knob("each")) {
    case 1: return in_bands(coarsened<1>, job, each);
    case 2: return in_bands(coarsened<2>, job, each);
    case 4: return in_bands(coarsened<4>, job, each);
    case 8: return in_bands(coarsened<8>, job, each);
    case 16: return in_bands(coarsened<16>, job, each);
    default: die(BAD_INPUT, "each must be 1, 2, 4, 8 or 16");
    }
}

template <bool DOWN> static void four_each(struct job *job)
{
    size_t n = job->n;
    pp_call call = pp_begin(NULL);
    in_tiles<0, DOWN>(call, n, n, (const float2 *)job->gpu_in, n,
                      (float2 *)job->gpu_out, n);
    require_success(pp_end(&call));
}

extern "C" void gpu_tuned(struct job *job)
{
    size_t n = job->n;
    require_success(
        pp_conjugate_transpose(NULL, n, n, job->gpu_in, n, job->gpu_out, n));
}

extern "C" void gpu_copy(struct job *job)
{
    CUDA(cudaMemcpyAsync(job->gpu_out, job->gpu_in, 8 * job->n * job->n,
                         cudaMemcpyDeviceToDevice));
}

// clang-format off
extern "C" void gpu_naive(struct job *job) { in_bands(naive, job); }
extern "C" void gpu_shared(struct job *job) { in_bands(staged<32>, job); }
extern "C" void gpu_padded(struct job *job) { in_bands(staged<33>, job); }
extern "C" void gpu_several(struct job *job) { four_each<false>(job); }
extern "C" void gpu_down(struct job *job) { four_each<true>(job); }
