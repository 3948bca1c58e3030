// Tangled from the chapter graphs; edit that.
#include "graphs/job.h"
#include "harness/launch.cuh"
#include "parperf/core/warp_scan.cuh"
#include <cooperative_groups.h>
#include <cuda/atomic>

constexpr int BLOCK = 1024;
using atomic_size = cuda::atomic_ref<uint64_t, cuda::thread_scope_device>;

struct search {
    size_t vertices, entries;
    const int32_t *start, *column;
    int32_t *depth, *parent;
    unsigned *bitmap;
};

static __device__ size_t thread_number()
{
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ size_t all_threads()
{
    return (size_t)gridDim.x * blockDim.x;
}

using atomic_int = cuda::atomic_ref<int32_t, cuda::thread_scope_device>;
constexpr auto RELAXED = cuda::memory_order_relaxed;

// Makes v the parent of u, unless u has one. Returns whether it did.
static __device__ bool claim(const search &s, int32_t u, int32_t v, int level)
{
    // give u the depth level + 1, if it has none
    atomic_int depth(s.depth[u]);
    int32_t none = -1;
    if (depth.load(RELAXED) != none ||
        !depth.compare_exchange_strong(none, level + 1, RELAXED))
        return false;
    s.parent[u] = v;
    return true;
}

struct frontier {
    int32_t *vertex, *first_edge;
    uint64_t *size; // its vertices times 2^32, plus its edges
};

// The place in the queue of the vertex that has this edge.
static __device__ uint32_t owner_of(uint32_t edge, const int32_t *first_edge,
                                    uint32_t count)
{
    // search first_edge for the last that is not above edge
    uint32_t low = 0, high = count - 1;
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if ((uint32_t)first_edge[middle] <= edge)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static __device__ uint64_t weight(const search &s, int32_t v)
{
    return (1ULL << 32) + (s.start[v + 1] - s.start[v]);
}

// Returns where this lane's vertices go. The whole warp calls it.
static __device__ uint64_t reserve(const frontier &f, uint64_t own)
{
    if (!__any_sync(ALL_LANES, own != 0))
        return 0;
    uint64_t end = scan_warp(own), before = 0;
    if (threadIdx.x % 32 == 31)
        before = atomic_size(*f.size).fetch_add(end, RELAXED);
    return __shfl_sync(ALL_LANES, before, 31) + end - own;
}

static __device__ void put(const frontier &f, uint64_t at, int32_t v)
{
    f.vertex[at >> 32] = v, f.first_edge[at >> 32] = (int32_t)(uint32_t)at;
}

static __device__ void push(const search &s, int level, const frontier &now,
                            uint64_t size, const frontier &next)
{
    uint32_t count = size >> 32, edges = (uint32_t)size;
    for (size_t edge = thread_number(); edge - threadIdx.x % 32 < edges;
         edge += all_threads()) {
        int32_t u = 0;
        uint64_t own = 0;
        if (edge < edges) {
            uint32_t i = owner_of(edge, now.first_edge, count);
            int32_t v = now.vertex[i];
            u = s.column[s.start[v] + (edge - now.first_edge[i])];
            own = claim(s, u, v, level) ? weight(s, u) : 0;
        }
        uint64_t at = reserve(next, own);
        if (own)
            put(next, at, u);
    }
}

static __device__ void mark_frontier(const search &s, int level)
{
#pragma unroll 4
    for (size_t v = thread_number(); v - threadIdx.x % 32 < s.vertices;
         v += all_threads()) {
        bool in = v < s.vertices && s.depth[v] == level;
        unsigned bits = __ballot_sync(ALL_LANES, in);
        if (v % 32 == 0)
            s.bitmap[v / 32] = bits;
    }
}

// Gives v a parent, if it has none and one is in the frontier.
static __device__ bool find_parent(const search &s, int32_t v, int level)
{
    // look for a neighbour in the bitmap, and stop at the first
    if (s.depth[v] >= 0)
        return false;
    for (int32_t e = s.start[v], end = s.start[v + 1]; e < end; e++) {
        int32_t u = s.column[e];
        if (s.bitmap[u / 32] >> u % 32 & 1) {
            s.depth[v] = level + 1, s.parent[v] = u;
            return true;
        }
    }
    return false;
}

static __device__ void pull(const search &s, int level, const frontier &next)
{
    size_t lane = threadIdx.x % 32;
    for (size_t first = 8 * (thread_number() - lane); first < s.vertices;
         first += 8 * all_threads()) {
        unsigned found = 0;
        uint64_t own = 0;
        for (size_t j = 0, v = first + lane; j < 8; j++, v += 32)
            if (v < s.vertices && find_parent(s, (int32_t)v, level))
                found |= 1 << j, own += weight(s, (int32_t)v);
        uint64_t at = reserve(next, own);
        for (size_t j = 0, v = first + lane; j < 8; j++, v += 32)
            if (found >> j & 1)
                put(next, at, (int32_t)v), at += weight(s, (int32_t)v);
    }
}

struct queues {
    uint64_t *sizes;
    int32_t *lists; // four, each with room for every vertex
    size_t room;
};

ANYWHERE frontier at_level(const queues &q, int level)
{
    int32_t *vertex = q.lists + level % 2 * 2L * q.room;
    return {vertex, vertex + q.room, q.sizes + level % 3};
}

static __global__ void from_vertices(search s, int level, uint64_t *found)
{
    size_t v = thread_number();
    if (v >= s.vertices || atomic_int(s.depth[v]).load(RELAXED) != level)
        return;
    for (int32_t e = s.start[v]; e < s.start[v + 1]; e++)
        if (claim(s, s.column[e], (int32_t)v, level))
            atomic_size(*found).store(1, RELAXED);
}

static __global__ void from_queue(search s, int level, const int32_t *frontier,
                                  size_t count, int32_t *next, uint64_t *found)
{
    size_t i = thread_number();
    if (i >= count)
        return;
    int32_t v = frontier[i];
    for (int32_t e = s.start[v]; e < s.start[v + 1]; e++)
        if (claim(s, s.column[e], v, level))
            next[atomic_size(*found).fetch_add(1, RELAXED)] = s.column[e];
}

static __global__ void __launch_bounds__(BLOCK) whole_search(search s, queues q)
{
    auto grid = cooperative_groups::this_grid();
    size_t unexplored = s.entries;
    for (int level = 0;; level++) {
        frontier now = at_level(q, level), next = at_level(q, level + 1);
        uint64_t size = *now.size;
        if (size == 0)
            break;
        if (grid.thread_rank() == 0)
            *at_level(q, level + 2).size = 0;
        unexplored -= (uint32_t)size;
        if (should_pull((uint32_t)size, unexplored, s.vertices)) {
            mark_frontier(s, level);
            grid.sync();
            pull(s, level, next);
        } else {
            push(s, level, now, size, next);
        }
        grid.sync();
    }
}

static __global__ void plant(search s, queues q, int32_t source)
{
    s.depth[source] = 0, s.parent[source] = source;
    put(at_level(q, 0), 0, source);
    q.sizes[0] = weight(s, source), q.sizes[1] = q.sizes[2] = 0;
}

static search begin(const job *job, queues *q)
{
    size_t n = job->graph.rows;
    uint64_t *sizes = (uint64_t *)gpu_scratch(256 + 16 * n + n / 8 + 4);
    *q = {sizes, (int32_t *)(sizes + 32), n};
    search s = {n,
                job->graph.entries,
                job->gpu_start,
                job->gpu_column,
                job->gpu_depth,
                job->gpu_parent,
                (unsigned *)q->lists + 4 * n};
    CUDA(cudaMemsetAsync(s.depth, -1, 4 * n));
    CUDA(cudaMemsetAsync(s.parent, -1, 4 * n));
    plant<<<1, 1>>>(s, *q, job->source);
    return s;
}

static uint64_t fetch(const uint64_t *size)
{
    static uint64_t *pinned;
    if (!pinned)
        CUDA(cudaMallocHost(&pinned, sizeof *pinned));
    CUDA(cudaMemcpy(pinned, size, sizeof *pinned, cudaMemcpyDeviceToHost));
    return *pinned;
}

template <typename Launch>
static void by_levels(const queues &q, uint64_t size, Launch launch)
{
    for (int level = 0; size != 0; level++) {
        frontier next = at_level(q, level + 1);
        CUDA(cudaMemsetAsync(next.size, 0, sizeof *next.size));
        launch(level, at_level(q, level), size, next);
        size = fetch(next.size);
    }
}

extern "C" void gpu_vertices(job *job)
{
    queues q;
    search s = begin(job, &q);
    by_levels(q, 1, [&](int level, frontier, uint64_t, frontier next) {
        from_vertices<<<tiles_in(s.vertices, 256), 256>>>(s, level, next.size);
    });
}

extern "C" void gpu_queue(job *job)
{
    queues q;
    search s = begin(job, &q);
    by_levels(q, 1,
              [&](int level, frontier now, uint64_t count, frontier next) {
                  from_queue<<<tiles_in(count, 256), 256>>>(
                      s, level, now.vertex, count, next.vertex, next.size);
              });
}

static __global__ void push_level(search s, int level, frontier now,
                                  uint64_t size, frontier next)
{
    push(s, level, now, size, next);
}

static __global__ void mark_level(search s, int level)
{
    mark_frontier(s, level);
}

static __global__ void pull_level(search s, int level, frontier next)
{
    pull(s, level, next);
}

static void by_edges(job *job, bool may_pull)
{
    queues q;
    search s = begin(job, &q);
    size_t unexplored = s.entries, eighth = tiles_in(s.vertices, 8L * 256);
    const int32_t *row = job->graph.start + job->source;
    uint64_t first = (1ULL << 32) + row[1] - row[0];
    by_levels(
        q, first, [&](int level, frontier now, uint64_t size, frontier next) {
            size_t edges = (uint32_t)size;
            unexplored -= edges;
            if (may_pull && should_pull(edges, unexplored, s.vertices)) {
                mark_level<<<eighth, 256>>>(s, level);
                pull_level<<<eighth, 256>>>(s, level, next);
            } else {
                push_level<<<edges / 256 + 1, 256>>>(s, level, now, size, next);
            }
        });
}

extern "C" void gpu_cooperative(job *job)
{
    queues q;
    search s = begin(job, &q);
    // launch whole_search cooperatively
    int fit = 0;
    CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, whole_search,
                                                       BLOCK, 0));
    size_t blocks = smaller((size_t)fit * gpu_multiprocessors(),
                            tiles_in(s.vertices + s.entries, 8L * BLOCK));
    void *arguments[] = {&s, &q};
    CUDA(cudaLaunchCooperativeKernel((void *)whole_search, blocks, BLOCK,
                                     arguments));
}

// clang-format off
extern "C" void gpu_edges(job *j) { by_edges(j, false); }
extern "C" void gpu_both_ways(job *j) { by_edges(j, true); }
