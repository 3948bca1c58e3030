// Tangled from the chapter sort; edit that.
#include "harness/launch.cuh"
#include "harness/library.h"
#include "parperf/scan/pp_scan.h"
#include "parperf/sort/tiles.cuh"
#include "sort/job.h"

constexpr size_t TILE = tile_of<no_value>::SIZE;

static __global__ void take_bit(uint32_t *ones, const uint32_t *in, size_t n,
                                int bit)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        ones[i] = in[i] >> bit & 1;
}

// ones[i] is now the number of ones up to and including key i.
static __global__ void split(uint32_t *out, const uint32_t *in,
                             const uint32_t *ones, size_t n, int bit)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[in[i] >> bit & 1 ? n - ones[n - 1] + ones[i] - 1 : i - ones[i]] =
            in[i];
}

static __global__ void count_tiles(uint32_t *table, const uint32_t *in,
                                   size_t n, int digit)
{
    __shared__ uint32_t counts[DIGITS];
    // count this tile's keys into counts
    counts[threadIdx.x] = 0;
    __syncthreads();
    size_t first = blockIdx.x * TILE;
    unsigned keys = min(n - first, +TILE);
#pragma unroll 8
    for (unsigned i = threadIdx.x; i < keys; i += DIGITS)
        atomicAdd(&counts[in[first + i] >> 8 * digit & 255], 1);
    __syncthreads();
    table[(size_t)threadIdx.x * gridDim.x + blockIdx.x] = counts[threadIdx.x];
}

static __global__ void scatter(uint32_t *out, const uint32_t *in, size_t n,
                               const uint32_t *table, int digit)
{
    __shared__ uint32_t next[DIGITS];
    for (size_t d = threadIdx.x; d < DIGITS; d += 32)
        next[d] = table[d * gridDim.x + blockIdx.x];
    __syncwarp();
    size_t first = blockIdx.x * TILE, end = min(first + TILE, n);
    for (size_t i = first + threadIdx.x; i - threadIdx.x < end; i += 32) {
        uint32_t key = i < end ? in[i] : ~0U, d = key >> 8 * digit & 255;
        uint32_t place = take_place(next, d, __match_any_sync(ALL_LANES, d));
        if (i < end)
            out[place] = key;
    }
}

template <bool BALLOTS>
static __global__ __launch_bounds__(DIGITS,
                                    3) void staged(pass<no_value> p,
                                                   const uint32_t *table)
{
    size_t start = table[(size_t)threadIdx.x * gridDim.x + blockIdx.x];
    sort_tile<48, BALLOTS>(
        p, blockIdx.x, [](uint32_t) {}, [=](uint32_t) { return start; });
}

template <typename Pass>
static void in_passes(struct job *job, int passes, size_t entries, Pass one)
{
    size_t room = 64 * tiles_in(job->n, 64), work = pp_scan_work(entries);
    uint32_t *spare = (uint32_t *)gpu_scratch(4 * (room + entries) + work);
    uint32_t *table = spare + room;
    pp_gpu gpu = {NULL, table + entries, work};
    auto scan = [&](bool exclusive) {
        require_success(pp_scan(&gpu, exclusive, entries, table, table));
    };
    pass<no_value> p = {};
    p.keys = job->gpu_keys, p.n = job->n;
    for (; p.digit < passes; p.digit++, p.keys = p.keys_out) {
        p.keys_out = p.digit % 2 ? job->gpu_sorted : spare;
        one(p, table, scan);
    }
}

extern "C" void gpu_bits(struct job *job)
{
    size_t blocks = tiles_in(job->n, 256);
    in_passes(job, 32, job->n, [=](auto p, uint32_t *ones, auto scan) {
        take_bit<<<blocks, 256>>>(ones, p.keys, p.n, p.digit);
        scan(false);
        split<<<blocks, 256>>>(p.keys_out, p.keys, ones, p.n, p.digit);
    });
}

// With no kernel to stage the keys, it scatters them.
static void with_a_table(struct job *job,
                         void (*kernel)(pass<no_value>, const uint32_t *))
{
    size_t tiles = tiles_in(job->n, TILE), bytes = sizeof(tile_of<no_value>);
    if (kernel)
        allow_shared(kernel, bytes);
    in_passes(job, 4, tiles * DIGITS, [=](auto p, uint32_t *table, auto scan) {
        count_tiles<<<tiles, DIGITS>>>(table, p.keys, p.n, p.digit);
        scan(true);
        if (kernel)
            kernel<<<tiles, DIGITS, bytes>>>(p, table);
        else
            scatter<<<tiles, 32>>>(p.keys_out, p.keys, p.n, table, p.digit);
    });
}

// clang-format off
extern "C" {
void gpu_scattered(struct job *job) { with_a_table(job, NULL); }
void gpu_staged(struct job *job) { with_a_table(job, staged<false>); }
void gpu_ballots(struct job *job) { with_a_table(job, staged<true>); }
}
// clang-format on

template <int KIB> static void with_tile(pp_call *call, const sorting &s)
{
    int window = knob("window");
    if (window == 4)
        sort_in_sweeps<no_value, uint64_t, KIB, 4>(call, s);
    else if (window == 1)
        sort_in_sweeps<no_value, uint64_t, KIB, 1>(call, s);
    else
        skip_rung("it is compiled for windows of 1 and 4");
}

extern "C" void gpu_one_sweep(struct job *job)
{
    pp_gpu gpu = gpu_with_work(pp_sort_work(job->n, 0));
    pp_call call = pp_begin(&gpu);
    sorting s = {};
    s.n = job->n, s.keys = job->gpu_keys, s.sorted = job->gpu_sorted;
    if (knob("kib") == 48)
        with_tile<48>(&call, s);
    else if (knob("kib") == 30)
        with_tile<30>(&call, s);
    else
        skip_rung("it is compiled for tiles of 30 and 48 KiB");
    require_success(pp_end(&call));
}

extern "C" void gpu_library(struct job *job)
{
    size_t n = job->n, each = job->value_bytes;
    pp_gpu gpu = gpu_with_work(pp_sort_work(n, each));
    pp_order order = {job->type, false, 0};
    require_success(
        each ? pp_sort_pairs(&gpu, &order, n, job->gpu_keys, job->gpu_sorted,
                             each, job->gpu_values, job->gpu_moved)
             : pp_sort(&gpu, &order, n, job->gpu_keys, job->gpu_sorted));
}

extern "C" void gpu_copies(struct job *job)
{
    auto kind = cudaMemcpyDeviceToDevice;
    for (int digit = 0; digit < 4; digit++) {
        CUDA(cudaMemcpyAsync(job->gpu_sorted, job->gpu_keys, 4 * job->n, kind));
        if (job->value_bytes)
            CUDA(cudaMemcpyAsync(job->gpu_moved, job->gpu_values,
                                 job->value_bytes * job->n, kind));
    }
}
