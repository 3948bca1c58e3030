// Tangled from the chapter sort; edit that.
#include "parperf/sort/sort.h"

static pp_status sort(const pp_gpu *gpu, const pp_order *order,
                      struct sorting s)
{
    s.order = order ? *order : (pp_order){PP_UNSIGNED, false, 0};
    unsigned bits = s.order.bits, type = s.order.type;
    if (type > PP_FLOAT || bits > 32 || (bits % 32 && type != PP_UNSIGNED) ||
        !pp_is_array(s.keys, 4, s.n) || !pp_is_array(s.sorted, 4, s.n) ||
        !PP_APART(
            3, pp_space(gpu, pp_sort_work(s.n, s.value_bytes)),
            pp_array(s.sorted, 4, s.n), pp_array(s.moved, s.value_bytes, s.n),
            pp_array(s.keys, 4, s.n), pp_array(s.values, s.value_bytes, s.n)))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA(pp_sort_cuda(gpu, &s));
}

pp_status pp_sort(const pp_gpu *gpu, const pp_order *order, size_t n,
                  const void *keys, void *sorted)
{
    return sort(gpu, order,
                (struct sorting){.n = n, .keys = keys, .sorted = sorted});
}

pp_status pp_sort_pairs(const pp_gpu *gpu, const pp_order *order, size_t n,
                        const void *keys, void *sorted, size_t value_bytes,
                        const void *values, void *moved)
{
    if ((value_bytes != 4 && value_bytes != 8) ||
        !pp_is_array(values, value_bytes, n) ||
        !pp_is_array(moved, value_bytes, n))
        return PP_BAD_ARGUMENT;
    return sort(gpu, order,
                (struct sorting){.n = n,
                                 .value_bytes = value_bytes,
                                 .keys = keys,
                                 .values = values,
                                 .sorted = sorted,
                                 .moved = moved});
}

size_t pp_sort_work(size_t n, size_t value_bytes)
{
    size_t status = (n / SMALLEST_SORT_TILE + 2) * 256 * sizeof(uint64_t);
    return pp_with_slack(8192 + status + (n + 64) * (4 + value_bytes));
}
