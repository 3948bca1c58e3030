// Tangled from the chapter histogram; edit that.
#include "parperf/histogram/histogram.h"
#include "parperf/histogram/pp_histogram.h"

size_t pp_partition_work(size_t n)
{
    return pp_with_slack(tiles_in(n, (size_t)20 * 1024) * 148 * 1024);
}

size_t pp_histogram_work(size_t n, size_t bins)
{
    return method_for(n, bins) == PARTITIONED ? pp_partition_work(n) : 0;
}

pp_status pp_histogram(const pp_gpu *gpu, size_t n, const uint32_t *indices,
                       const float *values, size_t bins, float *table)
{
    if (n > (size_t)1 << 40 || bins > UINT32_MAX ||
        !pp_is_array(indices, 4, n) || !pp_is_array(values, 4, n) ||
        !pp_is_array(table, 4, bins) ||
        !PP_APART(2, pp_space(gpu, pp_histogram_work(n, bins)),
                  pp_array(table, 4, bins), pp_array(indices, 4, n),
                  pp_array(values, 4, n)))
        return PP_BAD_ARGUMENT;
    if (bins == 0)
        return PP_OK;
    struct histogram h = {n, bins, indices, values, table};
    return PP_WITH_CUDA(pp_histogram_by(gpu, h, method_for(n, bins), WIDEST));
}
