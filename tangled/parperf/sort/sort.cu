// Tangled from the chapter sort; edit that.
#include "parperf/sort/tiles.cuh"

static_assert(tile_of<uint64_t>::SIZE == SMALLEST_SORT_TILE, "pp_sort_work");

template <typename Value> static void sort(pp_call *call, const sorting &s)
{
    constexpr int LARGE = has_values<Value> ? 96 : 48;
    bool large = call->shared_bytes >= sizeof(tile_of<Value, LARGE>) &&
                 s.n > 2 * call->multiprocessors * tile_of<Value, LARGE>::SIZE;
    if (s.n + 65536 >= OWN<uint32_t>)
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
