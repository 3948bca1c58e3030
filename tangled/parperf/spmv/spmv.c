// Tangled from the chapter sparse; edit that.
#include "parperf/spmv/spmv.h"

typedef pp_status product(const pp_gpu *, const pp_sparse *, double alpha,
                          const void *x, double beta, void *y);
product pp_spmv_by_tiles, pp_spmv_by_slices;
pp_status pp_spmv_plan_cuda(const pp_gpu *, const pp_sparse *, void *plan);

static size_t size_of_number(const pp_sparse *a)
{
    return a->doubles ? sizeof(double) : sizeof(float);
}

static bool is_sparse(const pp_sparse *a)
{
    return a && (a->rows | a->columns | a->entries) <= INT32_MAX &&
           ((a->rows && a->columns) || !a->entries) &&
           pp_is_array(a->start, 4, a->rows ? a->rows + 1 : 0) &&
           pp_is_array(a->column, 4, a->entries) &&
           pp_is_array(a->value, size_of_number(a), a->entries);
}

#define SPANS_OF(a)                             \
    pp_array((a)->start, 4, (a)->rows + 1),     \
        pp_array((a)->column, 4, (a)->entries), \
        pp_array((a)->value, size_of_number(a), (a)->entries)

pp_status pp_spmv(const pp_gpu *gpu, const pp_sparse *a, double alpha,
                  const void *x, double beta, void *y)
{
    if (!is_sparse(a))
        return PP_BAD_ARGUMENT;
    if (a->rows == 0)
        return PP_OK;
    size_t each = size_of_number(a);
    if (!pp_is_array(x, each, a->columns) || !pp_is_array(y, each, a->rows) ||
        (uintptr_t)a->plan % 16 != 0 ||
        !PP_APART(2, pp_space(gpu, pp_spmv_work(a->rows, a->entries)),
                  pp_array(y, each, a->rows), pp_array(x, each, a->columns),
                  pp_array(a->plan, 1, pp_spmv_plan_bytes(a)), SPANS_OF(a)))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA((a->plan ? pp_spmv_by_slices : pp_spmv_by_tiles)(
        gpu, a, alpha, x, beta, y));
}

pp_status pp_spmv_plan(const pp_gpu *gpu, const pp_sparse *a, void *plan)
{
    if (!is_sparse(a))
        return PP_BAD_ARGUMENT;
    if (a->rows == 0)
        return PP_OK;
    if (!pp_is_array(plan, 16, 1) ||
        !PP_APART(1, pp_array(plan, 1, pp_spmv_plan_bytes(a)), SPANS_OF(a)))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA(pp_spmv_plan_cuda(gpu, a, plan));
}

size_t pp_spmv_work(size_t rows, size_t entries)
{
    size_t for_tiles = 16 * tiles_in(rows + entries, TILE_STEPS) + 8;
    size_t for_chunks = 8 * most_chunks(entries);
    return pp_with_slack(for_tiles > for_chunks ? for_tiles : for_chunks);
}

size_t pp_spmv_plan_bytes(const pp_sparse *a)
{
    return a ? layout_of_plan(a).end : 0;
}
