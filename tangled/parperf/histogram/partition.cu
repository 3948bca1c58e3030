// Tangled from the chapter histogram; edit that.
#include "parperf/histogram/histogram.cuh"
#include "parperf/core/warp_scan.cuh"

constexpr int EACH = 20; // pairs for each thread of a tile
constexpr uint32_t NONE = ~0U, CROWDED = 1U << 31;

struct plan {
    uint32_t first, count;   // the bins that this round covers
    uint32_t buckets, width; // how they are cut up
    uint32_t tiles, room;    // room is the quads that a sorted tile may take
    float4 *values;          // the sorted tiles
    ushort4 *places;         // their indices, within the bucket
    ushort2 *runs;           // start and length, for each tile and bucket
};

static __global__ void __launch_bounds__(1024)
    sort_tiles(plan p, float *hist, const uint32_t *ind, const float *val,
               size_t n)
{
    extern __shared__ float4 sorted[];
    __shared__ uint32_t next[1024], of_warp[32];
    ushort4 *places = (ushort4 *)(sorted + p.room);
    uint32_t t = threadIdx.x;
    __align__(16) uint32_t key[EACH];
    __align__(16) float value[EACH];
    // load this thread's pairs
    size_t first = (size_t)blockIdx.x * blockDim.x * EACH;
    uint32_t pairs = min(n - first, (size_t)blockDim.x * EACH);
    ind += first, val += first;
    bool aligned = ((uintptr_t)ind | (uintptr_t)val) % 16 == 0;
    if (pairs == blockDim.x * EACH && aligned) {
#pragma unroll
        for (int e = 0; e < EACH / 4; e++) {
            ((uint4 *)key)[e] = ((const uint4 *)ind)[e * blockDim.x + t];
            ((float4 *)value)[e] = ((const float4 *)val)[e * blockDim.x + t];
        }
    } else {
#pragma unroll
        for (uint32_t e = 0, i = t; e < EACH; e++, i += blockDim.x) {
            key[e] = i < pairs ? ind[i] : NONE;
            value[e] = i < pairs ? val[i] : 0;
        }
    }
    next[t] = 0;
    __syncthreads();
    // count the pairs of each bucket
#pragma unroll
    for (int e = 0; e < EACH; e++) {
        uint32_t h = key[e] - p.first;
        uint32_t bucket = h / p.width, place = h % p.width;
        key[e] = h < p.count ? bucket << 16 | place : NONE;
        if (key[e] != NONE)
            atomicAdd(&next[bucket], 1);
    }
    __syncthreads();
    // turn the counts into starting places
    bool crowded = next[t] * p.buckets > 4 * EACH * blockDim.x;
    uint32_t quads = crowded ? 0 : (next[t] + 3) / 4, end = scan_warp(quads);
    if (t % 32 == 31)
        of_warp[t / 32] = end;
    __syncthreads();
    uint32_t total = t % 32 < blockDim.x / 32 ? of_warp[t % 32] : 0;
    uint32_t totals = scan_warp(total);
    uint32_t all_quads = __shfl_sync(ALL_LANES, totals, 31);
    end += __shfl_sync(ALL_LANES, totals - total, t / 32);
    next[t] = crowded ? CROWDED : 4 * (end - quads);
    if (quads)
        sorted[end - 1] = make_float4(0, 0, 0, 0);
    if (t < p.buckets)
        p.runs[(size_t)blockIdx.x * p.buckets + t] =
            make_ushort2(end - quads, quads);
    __syncthreads();
    // deal the pairs to their places
#pragma unroll
    for (int e = 0; e < EACH; e++) {
        if (key[e] == NONE)
            continue;
        uint32_t bucket = key[e] >> 16, place = key[e] & 0xffff;
        uint32_t at = atomicAdd(&next[bucket], 1);
        if (at & CROWDED) {
            atomicAdd(&hist[p.first + bucket * p.width + place], value[e]);
        } else {
            ((float *)sorted)[at] = value[e];
            ((uint16_t *)places)[at] = place;
        }
    }
    __syncthreads();
    // write the sorted tile out
    for (uint32_t q = t; q < all_quads; q += blockDim.x) {
        p.values[(size_t)blockIdx.x * p.room + q] = sorted[q];
        p.places[(size_t)blockIdx.x * p.room + q] = places[q];
    }
}

static __device__ void add_quad(float *bins, ushort4 at, float4 v)
{
    // clang-format off
    if (v.x != 0) atomicAdd(&bins[at.x], v.x);
    if (v.y != 0) atomicAdd(&bins[at.y], v.y);
    if (v.z != 0) atomicAdd(&bins[at.z], v.z);
    if (v.w != 0) atomicAdd(&bins[at.w], v.w);
    // clang-format on
}

static __device__ ushort2 run_of(const plan &p, size_t tile)
{
    if (tile >= p.tiles)
        return make_ushort2(0, 0);
    return p.runs[tile * p.buckets + blockIdx.x];
}

static __global__ void __launch_bounds__(1024) add_buckets(plan p, float *hist)
{
    extern __shared__ float bins[];
    uint32_t t = threadIdx.x, lane = t % 32, start = blockIdx.x * p.width;
    for (uint32_t h = t; h < p.width; h += blockDim.x)
        bins[h] = 0;
    __syncthreads();
    ushort2 coming = run_of(p, t);
    for (size_t tile = t; tile - lane < p.tiles; tile += blockDim.x) {
        ushort2 run = coming;
        coming = run_of(p, tile + blockDim.x);
        // add the runs of this warp's 32 tiles
        uint32_t end = scan_warp((uint32_t)run.y);
        uint32_t length = __shfl_sync(ALL_LANES, end, 31);
        uint32_t shift =
            lane * p.room + run.x - (end - run.y); // from list to memory
        for (uint32_t q0 = 0; q0 < length; q0 += 4 * 32) {
            float4 values[4] = {};
            ushort4 places[4] = {};
#pragma unroll
            for (uint32_t u = 0, q = q0 + lane; u < 4; u++, q += 32) {
                // fetch quad q of the list
                uint32_t owner = 0;
                for (uint32_t step = 16; step > 0; step /= 2)
                    if (__shfl_sync(ALL_LANES, end, owner + step - 1) <= q)
                        owner += step;
                size_t at = (tile - lane) * p.room +
                            (__shfl_sync(ALL_LANES, shift, owner) + q);
                if (q < length) {
                    values[u] = p.values[at];
                    places[u] = p.places[at];
                }
            }
#pragma unroll
            for (int u = 0; u < 4; u++)
                add_quad(bins, places[u], values[u]);
        }
    }
    __syncthreads();
    for (uint32_t h = t; h < p.width && start + h < p.count; h += blockDim.x)
        atomicAdd(&hist[p.first + start + h], bins[h]);
}

void pp_partition(pp_call &call, histogram h, size_t widest)
{
    // size the tiles, and find room for them
    constexpr size_t QUAD_BYTES = sizeof(float4) + sizeof(ushort4);
    size_t threads = 1024;
    while (threads > 32 &&
           threads * (EACH / 4 + 1) * QUAD_BYTES + 8192 > call.shared_bytes)
        threads /= 2;
    plan p = {};
    p.room = threads * (EACH / 4 + 1);
    p.tiles = tiles_in(h.n, threads * EACH);
    size_t quads = (size_t)p.tiles * p.room, tile_bytes = p.room * QUAD_BYTES;
    widest = smaller(call.shared_bytes / sizeof(float), widest);
    pp_allow_shared(&call, sort_tiles, tile_bytes);
    pp_allow_shared(&call, add_buckets, widest * sizeof(float));
    p.values = (float4 *)pp_work(
        &call, quads * QUAD_BYTES + p.tiles * threads * sizeof(ushort2));
    if (!p.values)
        return;
    p.places = (ushort4 *)(p.values + quads);
    p.runs = (ushort2 *)(p.places + quads);
    for (size_t first = 0; first < h.bins && pp_ok(&call); first += p.count) {
        // cut the next round's bins into buckets
        size_t processors = call.multiprocessors;
        p.first = first;
        p.count = smaller(h.bins - first, threads * widest);
        size_t waves = tiles_in(tiles_in(p.count, widest), processors);
        p.buckets = smaller((waves > 4 ? waves : 4) * processors, threads);
        p.width = tiles_in(p.count, p.buckets);
        if (first == 0)
            clear(call, h);
        pp_launch(&call, sort_tiles, p.tiles, threads, tile_bytes, p, h.hist,
                  h.ind, h.val, h.n);
        pp_launch(&call, add_buckets, p.buckets, 1024, p.width * sizeof(float),
                  p, h.hist);
    }
}
