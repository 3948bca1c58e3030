// Tangled from the chapter booking; edit that.
#include "booking/rules.h"
#include "harness/launch.cuh"
#include "harness/library.h"
#include "parperf/sort/pp_sort.h"
#include "parperf/core/block_sum.cuh"

static __global__ void make_tickets(uint64_t *tickets, struct view v)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < v.requests)
        tickets[i] = ticket_for(v.wish[i], i);
}

static __global__ void find_ranges(uint2 *ranges, const uint32_t *keys,
                                   size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && (i == 0 || keys[i - 1] != keys[i]))
        ranges[keys[i]].x = i;
    if (i < n && (i + 1 == n || keys[i + 1] != keys[i]))
        ranges[keys[i]].y = i + 1;
}

static __global__ void decide(struct view v, const uint2 *ranges,
                              const uint64_t *sorted)
{
    size_t g = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (g < v.groups)
        decide_group(v.granted, v.capacity[g], sorted, ranges[g].x,
                     ranges[g].y);
}

static __global__ void add_batches(struct view v)
{
    unsigned long long total = 0;
    size_t end = v.starts[blockIdx.x + 1];
    for (size_t i = v.starts[blockIdx.x] + threadIdx.x; i < end;
         i += blockDim.x)
        total += v.granted[i] * total_of(v.wish[i]);
    total = block_sum(total);
    if (threadIdx.x == 0)
        v.totals[blockIdx.x] = total;
}

extern "C" void gpu_sorted(struct job *job)
{
    struct view v = job->gpu;
    // find room for the tickets, the keys and the groups' ranges
    size_t n = 64 * tiles_in(v.requests, 64), work = pp_sort_work(n, 8);
    size_t bytes = 20 * n + v.groups * sizeof(uint2) + work;
    uint64_t *tickets = (uint64_t *)gpu_scratch(bytes), *sorted = tickets + n;
    uint32_t *keys = (uint32_t *)(sorted + n);
    uint2 *ranges = (uint2 *)(keys + n);
    pp_gpu gpu = {NULL, ranges + v.groups, work};
    pp_order order = {PP_UNSIGNED, false, 1};
    while ((v.groups - 1) >> order.bits)
        order.bits++;
    make_tickets<<<tiles_in(v.requests, 256), 256>>>(tickets, v);
    require_success(pp_sort_pairs(&gpu, &order, v.requests, v.group, keys, 8,
                                  tickets, sorted));
    CUDA(cudaMemsetAsync(ranges, 0, v.groups * sizeof *ranges));
    find_ranges<<<tiles_in(v.requests, 256), 256>>>(ranges, keys, v.requests);
    decide<<<tiles_in(v.groups, 128), 128>>>(v, ranges, sorted);
    add_batches<<<v.batches, 256>>>(v);
}
