// Tangled from the chapter flash-attention; edit that.
#include "parperf/attention/attention.h"
#include <math.h>

static bool describe(struct heads *h, pp_precision precision, size_t heads,
                     size_t m, size_t n, size_t dk, size_t dv)
{
    if ((unsigned)precision > PP_FP64 || (heads | m | n | dk | dv) > INT32_MAX)
        return false;
    h->precision = precision;
    h->count = heads, h->m = m, h->n = n, h->dk = dk, h->dv = dv;
    return heads * m <= INT32_MAX && heads * n <= INT32_MAX;
}

pp_status pp_attention(const pp_gpu *gpu, pp_precision precision, bool causal,
                       size_t heads, size_t m, size_t n, size_t dk, size_t dv,
                       double scale, const void *q, const void *k,
                       const void *v, void *r)
{
    struct heads h = {.causal = causal, .q = q, .k = k, .v = v, .r = r};
    size_t each = element_bytes(precision);
    h.scale = scale * M_LOG2E;
    if (!describe(&h, precision, heads, m, n, dk, dv) || !(scale > 0) ||
        !isfinite(h.scale) || !pp_is_matrix(q, each, heads * m, dk, dk) ||
        !pp_is_matrix(k, each, heads * n, dk, dk) ||
        !pp_is_matrix(v, each, heads * n, dv, dv) ||
        !pp_is_matrix(r, each, heads * m, dv, dv))
        return PP_BAD_ARGUMENT;
    size_t work = pp_attention_work(precision, heads, m, n, dk, dv);
    if (!PP_APART(2, pp_space(gpu, work), pp_array(r, each, heads * m * dv),
                  pp_array(q, each, heads * m * dk),
                  pp_array(k, each, heads * n * dk),
                  pp_array(v, each, heads * n * dv)))
        return PP_BAD_ARGUMENT;
    return heads && m && dv ? PP_WITH_CUDA(pp_attend_at_best(gpu, h)) : PP_OK;
}

size_t pp_attention_work(pp_precision precision, size_t heads, size_t m,
                         size_t n, size_t dk, size_t dv)
{
    struct heads h = {0};
    size_t bytes = 0;
    if (describe(&h, precision, heads, m, n, dk, dv) && heads && m && n && dv &&
        tensor_cores_take(&h))
        for (int area = 0; area < AREAS; area++)
            bytes += bytes_in_area(&h, area);
    return pp_with_slack(bytes);
}
