// Tangled from the chapter scan; edit that.
#include "harness/launch.cuh"
#include "harness/library.h"
#include "parperf/scan/tiles.cuh"
#include "scan/job.h"

constexpr unsigned BLOCK = 1024;

static __device__ uint32_t kogge_stone(uint32_t x)
{
    __shared__ uint32_t s[BLOCK];
    unsigned t = threadIdx.x;
    for (unsigned apart = 1; apart < BLOCK; apart *= 2) {
        s[t] = x;
        __syncthreads();
        if (t >= apart)
            x += s[t - apart];
        __syncthreads();
    }
    return x;
}

static __device__ uint32_t brent_kung(uint32_t x)
{
    __shared__ uint32_t s[BLOCK];
    unsigned t = threadIdx.x;
    s[t] = x;
    for (unsigned apart = 1; apart < BLOCK; apart *= 2) {
        __syncthreads();
        if (unsigned i = 2 * apart * (t + 1) - 1; i < BLOCK)
            s[i] += s[i - apart];
    }
    for (unsigned apart = BLOCK / 4; apart > 0; apart /= 2) {
        __syncthreads();
        if (unsigned i = 2 * apart * (t + 1) - 1; i + apart < BLOCK)
            s[i + apart] += s[i];
    }
    __syncthreads();
    return s[t];
}

static __device__ uint32_t by_shuffles(uint32_t x)
{
    uint32_t total = 0;
    return scan_block(x, &total);
}

static __global__ void one_block(uint32_t *y, const uint32_t *x, size_t n)
{
    uint32_t carry = 0, total = 0;
    for (size_t first = 0; first < n; first += blockDim.x, carry += total) {
        size_t i = first + threadIdx.x;
        uint32_t sum = scan_block(i < n ? x[i] : 0, &total);
        if (i < n)
            y[i] = carry + sum;
    }
}

static __global__ void add_small_tiles(uint32_t *totals, const uint32_t *x,
                                       size_t n)
{
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    uint32_t total = block_sum(i < n ? x[i] : 0);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

template <uint32_t SCAN(uint32_t)>
__global__ void scan_small_tiles(uint32_t *y, const uint32_t *x, size_t n,
                                 const uint32_t *ends)
{
    size_t tile = blockIdx.x, i = tile * BLOCK + threadIdx.x;
    uint32_t prefix = tile ? ends[tile - 1] : 0, sum = SCAN(i < n ? x[i] : 0);
    if (i < n)
        y[i] = prefix + sum;
}

static __global__ void add_tiles(uint32_t *totals, const uint32_t *x, size_t n)
{
    size_t tile = blockIdx.x;
    // load this lane's part of each row into v
    size_t first = tile * SCAN_TILE + threadIdx.x / 32 * 128UL * SCAN_ROWS +
                   threadIdx.x % 32 * 4UL;
    bool whole = (tile + 1) * SCAN_TILE <= n;
    unsigned left = first < n ? min(n - first, +SCAN_TILE) : 0;
    auto at = [&](unsigned i) { return i < left ? (x + first)[i] : 0; };
    uint4 v[SCAN_ROWS];
    if (whole && (uintptr_t)x % 16 == 0)
        for (unsigned r = 0; r < SCAN_ROWS; r++)
            v[r] = ((const uint4 *)(x + first))[32UL * r];
    else
        for (unsigned r = 0, i = 0; r < SCAN_ROWS; r++, i += 128)
            v[r] = make_uint4(at(i), at(i + 1), at(i + 2), at(i + 3));
    uint32_t total = 0;
    for (uint4 q : v)
        total += q.x + q.y + q.z + q.w;
    total = block_sum(total);
    if (threadIdx.x == 0)
        totals[tile] = total;
}

static __global__ __launch_bounds__(SCAN_THREADS, 2) void scan_tiles(
    uint32_t *y, const uint32_t *x, size_t n, const uint32_t *ends)
{
    size_t tile = blockIdx.x;
    scan_tile(y, x, n, tile, false, 0,
              [=](uint32_t) { return tile ? ends[tile - 1] : 0; });
}

static __global__ void flag(uint32_t *flags, const uint32_t *x, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        flags[i] = x[i] <= HIGHEST_KEPT;
}

static __global__ void move(uint32_t *y, uint64_t *count, const uint32_t *x,
                            const uint32_t *places, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] <= HIGHEST_KEPT)
        y[places[i]] = x[i];
    if (i + 1 == n)
        *count = places[i] + (x[i] <= HIGHEST_KEPT);
}

template <uint32_t SCAN(uint32_t)> static void in_small_tiles(struct job *job)
{
    size_t n = job->n, tiles = tiles_in(n, BLOCK);
    uint32_t *totals = (uint32_t *)gpu_scratch(tiles * sizeof *totals);
    add_small_tiles<<<tiles, BLOCK>>>(totals, job->gpu_x, n);
    one_block<<<1, 1024>>>(totals, totals, tiles);
    scan_small_tiles<SCAN><<<tiles, BLOCK>>>(job->gpu_y, job->gpu_x, n, totals);
}

// clang-format off
extern "C" void gpu_kogge_stone(job *j) { in_small_tiles<kogge_stone>(j); }
extern "C" void gpu_brent_kung(job *j) { in_small_tiles<brent_kung>(j); }
extern "C" void gpu_shuffles(job *j) { in_small_tiles<by_shuffles>(j); }
// clang-format on

extern "C" void gpu_one_block(struct job *job)
{
    one_block<<<1, knob("warps") * 32>>>(job->gpu_y, job->gpu_x, job->n);
}

extern "C" void gpu_three_passes(struct job *job)
{
    size_t tiles = tiles_in(job->n, SCAN_TILE);
    uint32_t *totals = (uint32_t *)gpu_scratch(tiles * sizeof *totals);
    add_tiles<<<tiles, SCAN_THREADS>>>(totals, job->gpu_x, job->n);
    one_block<<<1, 1024>>>(totals, totals, tiles);
    scan_tiles<<<tiles, SCAN_THREADS>>>(job->gpu_y, job->gpu_x, job->n, totals);
}

template <uint64_t MARKS> static void in_one_pass(struct job *job, size_t ahead)
{
    size_t tiles = tiles_in(job->n, job->selects ? SELECT_TILE : SCAN_TILE);
    uint64_t *status = (uint64_t *)gpu_scratch(8 * (tiles + 1));
    CUDA(cudaMemsetAsync(status, 0, 8 * (tiles + 1)));
    if (job->selects)
        select_tiles<<<tiles, SELECT_THREADS>>>(
            job->gpu_y, job->gpu_count, job->gpu_x, job->n,
            in_range{0, HIGHEST_KEPT}, status, ahead);
    else
        one_pass<MARKS><<<tiles, SCAN_THREADS>>>(job->gpu_y, job->gpu_x, job->n,
                                                 false, status, ahead);
}

extern "C" void gpu_chained(struct job *job)
{
    in_one_pass<ALL>(job, 0);
}

extern "C" void gpu_totals(struct job *job)
{
    in_one_pass<OWN>(job, 0);
}

extern "C" void gpu_look_back(struct job *job)
{
    in_one_pass<OWN | ALL>(job, 0);
}

extern "C" void gpu_prefetched(struct job *job)
{
    in_one_pass<OWN | ALL>(job, (size_t)knob("ahead") << 20);
}

extern "C" void gpu_flagged(struct job *job)
{
    size_t n = job->n, blocks = tiles_in(n, 256), work = pp_scan_work(n);
    uint32_t *places = (uint32_t *)gpu_scratch(4 * n + work);
    pp_gpu gpu = {NULL, places + n, work};
    flag<<<blocks, 256>>>(places, job->gpu_x, n);
    require_success(pp_scan(&gpu, true, n, places, places));
    move<<<blocks, 256>>>(job->gpu_y, job->gpu_count, job->gpu_x, places, n);
}

extern "C" void gpu_library(struct job *job)
{
    size_t n = job->n;
    pp_gpu gpu =
        gpu_with_work(job->selects ? pp_select_work(n) : pp_scan_work(n));
    require_success(job->selects
                        ? pp_select(&gpu, n, job->gpu_x, 0, HIGHEST_KEPT,
                                    job->gpu_y, job->gpu_count)
                        : pp_scan(&gpu, false, n, job->gpu_x, job->gpu_y));
}

extern "C" void gpu_copy(struct job *job)
{
    size_t bytes = (job->selects ? 3 : 4) * job->n;
    CUDA(cudaMemcpyAsync(job->gpu_y, job->gpu_x, bytes,
                         cudaMemcpyDeviceToDevice));
}
