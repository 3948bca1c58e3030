// Tangled from the chapter sort; edit that.
#include "parperf/sort/tiles.cuh"

constexpr unsigned FEW_KEYS = 8192;

template <typename Value>
__global__ void __launch_bounds__(1024) by_ranks(pass<Value> p, uint32_t twist)
{
    __shared__ __align__(16) uint32_t all[FEW_KEYS], ranks[32];
    unsigned t = threadIdx.x, n = p.n, own = blockIdx.x * 32, i = own + t % 32;
    // copy the keys into all, with the largest key after the last
    uint32_t keys[FEW_KEYS / 1024];
    for (unsigned e = 0, j = t; e < FEW_KEYS / 1024; e++, j += 1024)
        keys[e] = j < n ? p.keys[j] : 0;
    for (unsigned e = 0, j = t; e < FEW_KEYS / 1024; e++, j += 1024)
        all[j] = j < n ? flip(keys[e], p.if_negative) ^ twist : ~0U;
    if (t < 32)
        ranks[t] = 0;
    __syncthreads();
    uint32_t mine = all[i], other = all[own + t / 32];
    unsigned before = t / 32 < t % 32 ? other <= mine : other < mine;
    auto count = [&](unsigned first, unsigned end, auto comes_before) {
        for (unsigned j = first + t / 32 * 4; j < end; j += 128) {
            uint4 x = *(const uint4 *)(all + j);
            before += comes_before(x.x) + comes_before(x.y) +
                      comes_before(x.z) + comes_before(x.w);
        }
    };
    count(0, own, [=](uint32_t key) { return key <= mine; });
    count(own + 32, n, [=](uint32_t key) { return key < mine; });
    atomicAdd(&ranks[t % 32], before);
    __syncthreads();
    if (t < 32 && i < n) {
        p.keys_out[ranks[t]] = p.keys[i];
        if constexpr (has_values<Value>)
            p.values_out[ranks[t]] = p.values[i];
    }
}

template <typename Value> static void sort_few(pp_call *call, const sorting &s)
{
    pass<Value> p = {(const uint32_t *)s.keys,
                     (const Value *)s.values,
                     (uint32_t *)s.sorted,
                     (Value *)s.moved,
                     s.n,
                     0,
                     s.order.type == PP_FLOAT ? INT32_MAX : 0U};
    uint32_t sign = s.order.type == PP_UNSIGNED ? 0 : 1U << 31;
    pp_launch(call, by_ranks<Value>, tiles_in(s.n, 32), 1024, 0, p,
              s.order.descending ? ~sign : sign);
}

template <typename Value> static void sort(pp_call *call, const sorting &s)
{
    constexpr int SMALL = 16 * (1 + sizeof(Value) / 4);
    static_assert(tile_of<Value, SMALL>::SIZE == SMALLEST_SORT_TILE);
    constexpr int LARGE = has_values<Value> ? 96 : 48;
    bool large = call->shared_bytes >= sizeof(tile_of<Value, LARGE>) &&
                 s.n > 2 * call->multiprocessors * tile_of<Value, LARGE>::SIZE;
    if (s.n <= FEW_KEYS)
        sort_few<Value>(call, s);
    else if (s.n <= call->multiprocessors * SMALLEST_SORT_TILE)
        sort_in_sweeps<Value, uint32_t, SMALL>(call, s);
    else if (s.n + 65536 >= OWN<uint32_t>)
        sort_in_sweeps<Value, uint64_t, 48>(call, s);
    else if (large)
        sort_in_sweeps<Value, uint32_t, LARGE>(call, s);
    else
        sort_in_sweeps<Value, uint32_t, 48>(call, s);
}

pp_status pp_sort_cuda(const pp_gpu *gpu, const struct sorting *s)
{
    pp_call call = pp_begin(gpu);
    auto with_its_values = s->value_bytes == 8   ? sort<uint64_t>
                           : s->value_bytes == 4 ? sort<uint32_t>
                                                 : sort<no_value>;
    if (s->n)
        with_its_values(&call, *s);
    return pp_end(&call);
}
