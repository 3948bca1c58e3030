// Tangled from chapters/08-transpose.nw; edit that file.
#include "harness/launch.cuh"
#include "transpose/job.h"

static __device__ inline float2 conjugate(float2 z)
{
    return make_float2(z.x, -z.y);
}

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

template <int ROWS, bool DOWN>
__global__ void several(float2 *__restrict__ out, const float2 *__restrict__ in,
                        unsigned n, unsigned first)
{
    __shared__ float2 tile[ROWS][33];
    unsigned x = threadIdx.x, y = threadIdx.y;
    unsigned fast = 32 * blockIdx.x, slow = first + 32 * blockIdx.y;
    unsigned i0 = (DOWN ? fast : slow) - (ROWS - 32), j0 = DOWN ? slow : fast;
    // load ROWS rows from row i0, and put them in the tile
    float2 z[(ROWS + 7) / 8];
#pragma unroll
    for (int turn = 0; turn < (ROWS + 7) / 8; turn++) {
        unsigned r = y + 8 * turn, i = i0 + r;
        bool wanted = r < ROWS && i < n && j0 + x < n;
        z[turn] = wanted ? in[(size_t)i * n + j0 + x] : make_float2(0, 0);
    }
#pragma unroll
    for (int turn = 0; turn < (ROWS + 7) / 8; turn++)
        if (y + 8 * turn < ROWS)
            tile[y + 8 * turn][x] = conjugate(z[turn]);
    __syncthreads();
    // store the tile's columns
#pragma unroll
    for (int turn = 0; turn < 4; turn++) {
        unsigned column = y + 8 * turn, j = j0 + column;
        unsigned shift = ROWS > 32 ? 3 - j * n % 4 : 0, i = i0 + shift + x;
        if (j < n && i < n)
            out[(size_t)j * n + i] = tile[shift + x][column];
    }
}

template <typename Kernel>
static void launch(Kernel kernel, struct job *job, int height, size_t span)
{
    size_t n = job->n, band = band_height(32);
    for (size_t first = 0; first < n; first += band) {
        dim3 grid(tiles_in(span, 32), tiles_in(smaller(band, n - first), 32));
        kernel<<<grid, dim3(32, height)>>>(
            (float2 *)job->gpu_out, (const float2 *)job->gpu_in, n, first);
    }
}

extern "C" void gpu_tuned(struct job *job)
{
    if (job->n % 4 == 0)
        launch(several<32, true>, job, 8, job->n);
    else
        launch(several<35, true>, job, 8, job->n + 3);
}

extern "C" void gpu_copy(struct job *job)
{
    CUDA(cudaMemcpyAsync(job->gpu_out, job->gpu_in, matrix_bytes(job),
                         cudaMemcpyDeviceToDevice));
}

// clang-format off
extern "C" {
void gpu_naive(struct job *j) { launch(naive, j, 32, j->n); }
void gpu_shared(struct job *j) { launch(staged<32>, j, 32, j->n); }
void gpu_padded(struct job *j) { launch(staged<33>, j, 32, j->n); }
void gpu_several(struct job *j) { launch(several<32, false>, j, 8, j->n); }
void gpu_down(struct job *j) { launch(several<32, true>, j, 8, j->n); }
}
