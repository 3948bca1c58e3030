// Tangled from the chapter scan; edit that.
// Prefix sums and compaction in one pass.
#pragma once
#include "parperf/core/block_scan.cuh"
#include "parperf/core/block_sum.cuh"

#if __CUDA_ARCH__ == 750
#define SELECT_BLOCKS 4
#else
#define SELECT_BLOCKS 5
#endif

// Starts to bring into L2 the tile that is `ahead` bytes further on.
template <size_t TILE, unsigned THREADS, typename T>
__device__ void prefetch(const T *x, size_t n, size_t tile, size_t ahead)
{
    size_t first = tile * TILE + ahead / sizeof(T), line = 128 / sizeof(T);
    for (size_t i = threadIdx.x * line; ahead && i < TILE; i += THREADS * line)
        if (first + i < n)
            asm volatile("prefetch.global.L2 [%0];" : : "l"(x + first + i));
}

static inline size_t prefetch_distance(size_t cache_bytes)
{
    return cache_bytes / 1024 * 128;
}

template <typename Prefix>
__device__ uint64_t prefix_of_warp(uint32_t total, Prefix prefix_of_tile)
{
    __shared__ uint64_t of_warp[32];
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    if (lane == 0)
        of_warp[warp] = total;
    __syncthreads();
    if (warp == 0) {
        uint32_t own = lane < blockDim.x / 32 ? of_warp[lane] : 0;
        uint32_t end = scan_warp(own), all = __shfl_sync(ALL_LANES, end, 31);
        of_warp[lane] = prefix_of_tile(all) + (end - own);
    }
    __syncthreads();
    return of_warp[warp];
}

constexpr unsigned SCAN_THREADS = 512, SCAN_ROWS = 8;
constexpr size_t SCAN_TILE = 4UL * SCAN_ROWS * SCAN_THREADS;

template <typename Prefix>
__device__ void scan_tile(uint32_t *y, const uint32_t *x, size_t n, size_t tile,
                          bool exclusive, size_t ahead, Prefix prefix_of_tile)
{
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
    prefetch<SCAN_TILE, SCAN_THREADS>(x, n, tile, ahead);
    uint32_t total = 0;
#pragma unroll
    for (uint4 &q : v)
        q.y += q.x, q.z += q.y, q.w += q.z, total += q.w;
    uint32_t carry = prefix_of_warp(warp_sum(total), prefix_of_tile);
#pragma unroll
    for (unsigned r = 0; r < SCAN_ROWS; r++) {
        uint32_t end = scan_warp(v[r].w), before = carry + end - v[r].w;
        carry += __shfl_sync(ALL_LANES, end, 31);
        // add before to the four values, and store them
        uint4 q = exclusive ? make_uint4(0, v[r].x, v[r].y, v[r].z) : v[r];
        uint32_t sums[] = {before + q.x, before + q.y, before + q.z,
                           before + q.w};
        if (whole && (uintptr_t)y % 16 == 0)
            asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};"
                         :
                         : "l"(y + first + 128UL * r), "r"(sums[0]),
                           "r"(sums[1]), "r"(sums[2]), "r"(sums[3])
                         : "memory");
        else
            for (unsigned i = 0; i < 4; i++)
                if (128 * r + i < left)
                    (y + first)[128 * r + i] = sums[i];
    }
}

constexpr uint64_t OWN = 1ULL << 62, ALL = 2ULL << 62, NUMBER = OWN - 1;

// The total of the tiles before this one. A whole warp calls it.
static __device__ uint64_t look_back(const volatile uint64_t *status,
                                     ptrdiff_t tile)
{
    uint64_t prefix = 0;
    int lane = (int)threadIdx.x % 32;
    // add up the earlier words, as far as one that is marked ALL
    for (ptrdiff_t at = tile - 1 - lane;;) {
        uint64_t word = at >= 0 ? status[at] : +ALL;
        unsigned stops = __ballot_sync(ALL_LANES, word >= ALL);
        bool needed = (stops ^ (stops - 1)) >> lane & 1;
        if (__any_sync(ALL_LANES, needed && word == 0))
            continue; // read the same window again
        prefix += needed ? word & NUMBER : 0;
        if (stops)
            break;
        at -= 32;
    }
    prefix = warp_sum(prefix);
    return prefix;
}

template <uint64_t MARKS>
__device__ uint64_t exchange(volatile uint64_t *status, size_t tile,
                             uint32_t total)
{
    if (MARKS & OWN && threadIdx.x == 0)
        status[tile] = OWN | total;
    uint64_t prefix = look_back(status, (ptrdiff_t)tile);
    if (MARKS & ALL && threadIdx.x == 0)
        status[tile] = ALL | (prefix + total);
    return prefix;
}

template <uint64_t MARKS>
static __global__
__launch_bounds__(SCAN_THREADS, 2) void one_pass(uint32_t *y, const uint32_t *x,
                                                 size_t n, bool exclusive,
                                                 uint64_t *status, size_t ahead)
{
    size_t tile = take_ticket((unsigned *)(status + gridDim.x));
    scan_tile(y, x, n, tile, exclusive, ahead, [=](uint32_t total) {
        return exchange<MARKS>(status, tile, total);
    });
}

constexpr unsigned SELECT_THREADS = 256, SELECT_ROWS = 32;
constexpr size_t SELECT_TILE = (size_t)SELECT_ROWS * SELECT_THREADS;

template <typename Test>
static __global__
__launch_bounds__(SELECT_THREADS,
                  SELECT_BLOCKS) void select_tiles(uint32_t *y, uint64_t *count,
                                                   const uint32_t *x, size_t n,
                                                   Test keep, uint64_t *status,
                                                   size_t ahead)
{
    __shared__ uint32_t packed[SELECT_THREADS / 32][32 * SELECT_ROWS];
    size_t tile = take_ticket((unsigned *)(status + gridDim.x));
    prefetch<SELECT_TILE, SELECT_THREADS>(x, n, tile, ahead);
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, kept = 0;
    // pack what this warp keeps
    size_t first = tile * SELECT_TILE + warp * 32UL * SELECT_ROWS + lane;
    unsigned left = first < n ? min(n - first, +SELECT_TILE) : 0;
    uint32_t v[SELECT_ROWS];
#pragma unroll
    for (unsigned r = 0; r < SELECT_ROWS; r++)
        v[r] = 32 * r < left ? (x + first)[32UL * r] : 0;
#pragma unroll
    for (unsigned r = 0; r < SELECT_ROWS; r++) {
        bool mine = 32 * r < left && keep(v[r], first + 32UL * r);
        unsigned flags = __ballot_sync(ALL_LANES, mine);
        if (mine)
            packed[warp][kept + __popc(flags & ((1U << lane) - 1))] = v[r];
        kept += __popc(flags);
    }
    uint64_t start = prefix_of_warp(kept, [=](uint32_t total) {
        return exchange<OWN | ALL>(status, tile, total);
    });
    // copy the packed values out
#pragma unroll 4
    for (int i = (int)lane - (int)(start % 32); i < (int)kept; i += 32)
        if (i >= 0)
            (y + start)[i] = packed[warp][i];
    if (tile + 1 == gridDim.x && threadIdx.x + 1 == SELECT_THREADS)
        *count = start + kept;
}

struct in_range {
    uint32_t low, high;
    __device__ bool operator()(uint32_t x, size_t) const
    {
        return x - low <= high - low;
    }
};
