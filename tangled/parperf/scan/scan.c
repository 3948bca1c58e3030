// Tangled from the chapter scan; edit that.
#include "parperf/scan/scan.h"
#include <omp.h>

static bool can_scan(const pp_gpu *gpu, size_t n, const void *x, void *sums)
{
    return pp_is_array(x, 4, n) && pp_is_array(sums, 4, n) &&
           PP_APART(2, pp_space(gpu, pp_scan_work(n)), pp_array(sums, 4, n),
                    pp_array(x, 4, x == sums ? 0 : n));
}

static bool can_select(const pp_gpu *gpu, size_t n, const void *x,
                       const uint8_t *flags, void *kept, uint64_t *count)
{
    return pp_is_array(x, 4, n) && pp_is_array(kept, 4, n) &&
           pp_is_array(count, 8, 1) &&
           PP_APART(3, pp_space(gpu, pp_select_work(n)), pp_array(kept, 4, n),
                    pp_array(count, 8, 1), pp_array(x, 4, n),
                    pp_array(flags, 1, n));
}

pp_status pp_scan_cpu(bool exclusive, size_t n, const uint32_t *x,
                      uint32_t *sums)
{
    if (!can_scan(NULL, n, x, sums))
        return PP_BAD_ARGUMENT;
    uint32_t totals[omp_get_max_threads()];
    // scan on all the cores
#pragma omp parallel if (n > 65536)
    {
        size_t me = omp_get_thread_num(), threads = omp_get_num_threads();
        size_t first = n / threads * me;
        size_t end = me + 1 == threads ? n : first + n / threads;
        uint32_t sum = 0;
        for (size_t i = first; i < end && me + 1 < threads; i++)
            sum += x[i];
        totals[me] = sum, sum = 0;
#pragma omp barrier
        for (size_t t = 0; t < me; t++)
            sum += totals[t];
        for (size_t i = first; i < end; i++) {
            uint32_t before = sum;
            sum += x[i];
            sums[i] = exclusive ? before : sum;
        }
    }
    return PP_OK;
}

pp_status pp_scan(const pp_gpu *gpu, bool exclusive, size_t n,
                  const uint32_t *x, uint32_t *sums)
{
    if (!can_scan(gpu, n, x, sums))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA(pp_scan_cuda(gpu, exclusive, n, x, sums));
}

pp_status pp_select(const pp_gpu *gpu, size_t n, const uint32_t *x,
                    uint32_t low, uint32_t high, uint32_t *kept,
                    uint64_t *count)
{
    if (!can_select(gpu, n, x, NULL, kept, count))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA(
        pp_select_cuda(gpu, n, x, NULL, low, high, kept, count));
}

pp_status pp_select_flagged(const pp_gpu *gpu, size_t n, const void *x,
                            const uint8_t *flags, void *kept, uint64_t *count)
{
    if (!pp_is_array(flags, 1, n) || !can_select(gpu, n, x, flags, kept, count))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA(pp_select_cuda(gpu, n, x, flags, 0, 0, kept, count));
}

size_t pp_scan_work(size_t n)
{
    return pp_with_slack(8 * (n / SMALLEST_SCAN_TILE + 2));
}

size_t pp_select_work(size_t n)
{
    return pp_scan_work(n);
}
