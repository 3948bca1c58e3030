// Tangled from the chapter scan; edit that.
#include "parperf/scan/scan.h"
#include "parperf/scan/tiles.cuh"

static_assert(SELECT_TILE == SMALLEST_SCAN_TILE, "pp_scan_work counts on it");

// Cleared status words and a counter, or NULL after an error.
static uint64_t *fresh_status(pp_call *call, size_t tiles)
{
    void *status = pp_work(call, 8 * (tiles + 1));
    if (status)
        pp_ok(call, cudaMemsetAsync(status, 0, 8 * (tiles + 1), call->stream));
    return pp_ok(call) ? (uint64_t *)status : NULL;
}

pp_status pp_scan_cuda(const pp_gpu *gpu, bool exclusive, size_t n,
                       const uint32_t *x, uint32_t *sums)
{
    pp_call call = pp_begin(gpu);
    size_t tiles = tiles_in(n, SCAN_TILE);
    if (uint64_t *status = n ? fresh_status(&call, tiles) : NULL)
        pp_launch(&call, one_pass<OWN | ALL>, tiles, SCAN_THREADS, 0, sums, x,
                  n, exclusive, status, prefetch_distance(call.cache_bytes));
    return pp_end(&call);
}

struct flagged {
    const uint8_t *flags;
    __device__ bool operator()(uint32_t, size_t i) const
    {
        return flags[i];
    }
};

pp_status pp_select_cuda(const pp_gpu *gpu, size_t n, const uint32_t *x,
                         const uint8_t *flags, uint32_t low, uint32_t high,
                         uint32_t *kept, uint64_t *count)
{
    pp_call call = pp_begin(gpu);
    size_t tiles = tiles_in(n ? n : 1, SELECT_TILE);
    size_t ahead = prefetch_distance(call.cache_bytes);
    uint64_t *status = fresh_status(&call, tiles);
    if (status && flags)
        pp_launch(&call, select_tiles<flagged>, tiles, SELECT_THREADS, 0, kept,
                  count, x, n, flagged{flags}, status, ahead);
    else if (status)
        pp_launch(&call, select_tiles<in_range>, tiles, SELECT_THREADS, 0, kept,
                  count, x, n, in_range{low, high}, status, ahead);
    return pp_end(&call);
}
