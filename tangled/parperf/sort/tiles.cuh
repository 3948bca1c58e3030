// Tangled from the chapter sort; edit that.
// A radix sort with one sweep for each digit.
#pragma once
#include "parperf/core/block_scan.cuh"
#include "parperf/sort/sort.h"

constexpr unsigned DIGITS = 256, WARPS = DIGITS / 32;
template <typename Word> constexpr Word OWN = (Word)1 << (8 * sizeof(Word) - 2);
template <typename Word> constexpr Word ALL = 2 * OWN<Word>;

struct no_value {
};
template <typename Value> constexpr bool has_values = sizeof(Value) >= 4;

template <typename Value> struct pass {
    const uint32_t *keys;
    const Value *values;
    uint32_t *keys_out;
    Value *values_out;
    size_t n;
    int digit; // from 0 to 3
    uint32_t if_negative;
};

template <typename Value, int KIB = 48> struct tile_of {
    static constexpr unsigned ROWS = KIB / (1 + sizeof(Value) / 4);
    static constexpr size_t SIZE = (size_t)ROWS * DIGITS;
    size_t shift[DIGITS];
    uint32_t next[WARPS][DIGITS], keys[SIZE];
    Value values[has_values<Value> ? SIZE : 1];
};

static __device__ uint32_t flip(uint32_t key, uint32_t if_negative)
{
    return key ^ ((int32_t)key >> 31 & if_negative);
}

// All 32 lanes call it. Bit i of `peers` is set if lane i has this digit too.
static __device__ uint32_t take_place(uint32_t *next, unsigned digit,
                                      unsigned peers)
{
    unsigned lane = threadIdx.x % 32, place = 0;
    // reserve places for the peers, and find this lane's
    unsigned rank = __popc(peers & ((1U << lane) - 1));
    unsigned leader = 31 - __clz((int)peers);
    if (lane == leader)
        place = atomicAdd(&next[digit], rank + 1);
    place = __shfl_sync(ALL_LANES, place, (int)leader) + rank;
    return place;
}

static __device__ unsigned peers_by_ballots(unsigned digit)
{
    unsigned peers = ALL_LANES;
#pragma unroll
    for (int bit = 0; bit < 8; bit++) {
        unsigned agree = 0;
        asm volatile("{ .reg .pred set;\n"
                     "  and.b32 %0, %1, %2;\n"
                     "  setp.ne.u32 set, %0, 0;\n"
                     "  vote.sync.ballot.b32 %0, set, 0xffffffff;\n"
                     "  @!set not.b32 %0, %0; }"
                     : "=r"(agree)
                     : "r"(digit >> (bit & 4)), "r"(1 << (bit & 3)));
        peers &= agree;
    }
    return peers;
}

template <int KIB, bool BALLOTS, typename Value, typename Publish,
          typename Locate>
__device__ void sort_tile(const pass<Value> &p, size_t tile, Publish publish,
                          Locate locate)
{
    // name the shared memory, and load the rows
    extern __shared__ uint64_t shared[];
    auto &s = *(tile_of<Value, KIB> *)shared;
    constexpr unsigned ROWS = tile_of<Value, KIB>::ROWS;
    unsigned t = threadIdx.x, warp = t / 32, mine = warp * 32 * ROWS + t % 32;
    size_t first = tile * tile_of<Value, KIB>::SIZE;
    bool whole = first + tile_of<Value, KIB>::SIZE <= p.n;
    uint32_t keys[ROWS];
    [[maybe_unused]] Value values[ROWS];
    auto load = [&](unsigned r, bool real) {
        size_t i = first + mine + 32UL * r;
        keys[r] = real ? flip(p.keys[i], p.if_negative) : ~0U;
        if constexpr (has_values<Value>)
            values[r] = real ? p.values[i] : 0;
    };
    if (whole)
#pragma unroll
        for (unsigned r = 0; r < ROWS; r++)
            load(r, true);
    else
#pragma unroll
        for (unsigned r = 0; r < ROWS; r++)
            load(r, mine + 32 * r < (unsigned)(p.n - first));
    // count each warp's digits
    for (unsigned d = t % 32; d < DIGITS; d += 32)
        s.next[warp][d] = 0;
    __syncwarp();
#pragma unroll
    for (uint32_t key : keys)
        atomicAdd(&s.next[warp][key >> 8 * p.digit & 255], 1);
    __syncthreads();
    // find where each warp's run of digit t starts in the tile
    uint32_t count = 0, all = 0;
    for (unsigned w = 0; w < WARPS; w++)
        count += s.next[w][t];
    publish(count);
    uint32_t start = scan_block(count, &all) - count;
    for (unsigned w = 0, at = start; w < WARPS; w++) {
        uint32_t own = s.next[w][t];
        s.next[w][t] = at, at += own;
    }
    __syncthreads();
    // put each key in its place in the tile
#pragma unroll
    for (unsigned r = 0; r < ROWS; r++) {
        unsigned digit = __byte_perm(keys[r], 0, 0x4440 + p.digit);
        unsigned peers = BALLOTS ? peers_by_ballots(digit)
                                 : __match_any_sync(ALL_LANES, digit);
        uint32_t place = take_place(s.next[warp], digit, peers);
        s.keys[place] = keys[r];
        if constexpr (has_values<Value>)
            s.values[place] = values[r];
    }
    s.shift[t] = locate(count) - start;
    __syncthreads();
    // copy the runs out
    auto copy_out = [&](unsigned i) {
        uint32_t key = s.keys[i];
        size_t to = s.shift[__byte_perm(key, 0, 0x4440 + p.digit)] + i;
        p.keys_out[to] = flip(key, p.if_negative);
        if constexpr (has_values<Value>)
            p.values_out[to] = s.values[i];
    };
    if (whole)
#pragma unroll
        for (unsigned r = 0; r < ROWS; r++)
            copy_out(mine + 32 * r);
    else
        for (unsigned i = t; first + i < p.n; i += DIGITS)
            copy_out(i);
}

static __global__ void count_digits(unsigned long long *totals,
                                    const uint32_t *keys, size_t n,
                                    uint32_t if_negative)
{
    __shared__ uint32_t counts[4 * DIGITS];
    counts[threadIdx.x] = 0;
    __syncthreads();
    size_t step = gridDim.x * 8192UL;
    for (size_t i = blockIdx.x * 8192UL + threadIdx.x; i < n; i += step) {
        uint32_t v[8];
        for (size_t u = 0; u < 8; u++)
            v[u] = i + 1024 * u < n ? flip(keys[i + 1024 * u], if_negative) : 0;
        for (size_t u = 0; u < 8 && i + 1024 * u < n; u++)
            for (unsigned d = 0; d < 4; d++)
                atomicAdd(&counts[d * DIGITS + (v[u] >> 8 * d & 255)], 1);
    }
    __syncthreads();
    atomicAdd(&totals[threadIdx.x], counts[threadIdx.x]);
}

static __global__ void find_starts(unsigned long long *totals, bool has_sign,
                                   bool descending)
{
    unsigned twist =
        (has_sign && blockIdx.x == 3 ? 128 : 0) ^ (descending ? 255 : 0);
    unsigned long long all = 0;
    unsigned long long *mine =
        totals + blockIdx.x * 256UL + (threadIdx.x ^ twist);
    *mine = scan_block(*mine, &all) - *mine;
}

template <int WINDOW, typename Word>
__device__ Word keys_before(const volatile Word *column, ptrdiff_t tile)
{
    for (Word before = 0;;) {
        Word words[WINDOW];
        for (int i = 0; i < WINDOW; i++)
            words[i] = tile > i ? column[(tile - 1 - i) * DIGITS] : +ALL<Word>;
        for (int i = 0; i < WINDOW && words[i]; i++, tile--) {
            before += words[i] & (OWN<Word> - 1);
            if (words[i] >= ALL<Word>)
                return before;
        }
    }
}

template <typename Value, typename Word, int KIB, int WINDOW>
static __global__ __launch_bounds__(DIGITS, KIB > 48 ? 2 : 3) void sweep(
    pass<Value> p, const unsigned long long *starts, Word *status)
{
    size_t tile = take_ticket((unsigned *)(status + gridDim.x * 256UL));
    volatile Word *column = status + threadIdx.x, *own = column + tile * DIGITS;
    auto publish = [=](uint32_t count) { *own = OWN<Word> | count; };
    auto locate = [=](uint32_t count) {
        Word before = keys_before<WINDOW>(column, (ptrdiff_t)tile);
        *own = ALL<Word> | (before + count);
        return starts[threadIdx.x] + before;
    };
    sort_tile<KIB, true>(p, tile, publish, locate);
}

template <typename Value, typename Word, int KIB, int WINDOW = 4>
static void sort_in_sweeps(pp_call *call, const struct sorting &s)
{
    auto kernel = sweep<Value, Word, KIB, WINDOW>;
    if (!pp_allow_shared(call, kernel, sizeof(tile_of<Value, KIB>)))
        return;
    // divide up the working space
    size_t tiles = tiles_in(s.n, tile_of<Value, KIB>::SIZE);
    size_t status_bytes = (tiles + 1) * DIGITS * sizeof(Word);
    size_t room = 64 * tiles_in(s.n, 64);
    auto *totals = (unsigned long long *)pp_work(
        call, 8192 + status_bytes + room * (4 + s.value_bytes));
    if (!totals || !pp_ok(call, cudaMemsetAsync(totals, 0, 8192, call->stream)))
        return;
    Word *status = (Word *)(totals + 1024);
    uint32_t *spare_keys = (uint32_t *)((char *)status + status_bytes);
    Value *spare_values = (Value *)(spare_keys + room);
    // count the digits, and find their starts
    pass<Value> p = {};
    p.keys = (const uint32_t *)s.keys, p.values = (const Value *)s.values;
    p.n = s.n, p.if_negative = s.order.type == PP_FLOAT ? INT32_MAX : 0;
    int passes = s.order.bits ? (s.order.bits + 7) / 8 : 4;
    size_t blocks = smaller(tiles_in(s.n, 8192), 2 * call->multiprocessors);
    pp_launch(call, count_digits, blocks, 4 * DIGITS, 0, totals, p.keys, s.n,
              p.if_negative);
    pp_launch(call, find_starts, passes, DIGITS, 0, totals,
              s.order.type != PP_UNSIGNED, s.order.descending);
    // launch the sweeps
    for (p.digit = 0; p.digit < passes && pp_ok(call); p.digit++) {
        bool to_spare = (passes - p.digit) % 2 == 0;
        p.keys_out = to_spare ? spare_keys : (uint32_t *)s.sorted;
        p.values_out = to_spare ? spare_values : (Value *)s.moved;
        pp_ok(call, cudaMemsetAsync(status, 0, status_bytes, call->stream));
        pp_launch(call, kernel, tiles, DIGITS, sizeof(tile_of<Value, KIB>), p,
                  totals + 256L * p.digit, status);
        p.keys = p.keys_out, p.values = p.values_out;
    }
}
