// Tangled from the chapter flash-attention; edit that.
#include "parperf/attention/attention.h"
#include <math.h>

static bool describe(struct heads *h, pp_precision precision, size_t heads,
                     size_t m, size_t n, size_t dk, size_t dv)
{
    if ((unsigned)precision > PP_FP64 || (heads | m | n | dk | dv) > INT32_MAX)
        return false;
    h->precision = precision, h->group = 1;
    h->count = heads, h->m = m, h->n = n, h->dk = dk, h->dv = dv;
    return heads * m <= INT32_MAX && heads * n <= INT32_MAX;
}

bool pp_describe_sizes(struct heads *h, const pp_attention_arguments *x)
{
    size_t batch = x->batch ? x->batch : 1, heads = x->heads;
    size_t of_keys = x->key_heads ? x->key_heads : heads;
    if ((batch | heads) > INT32_MAX || (heads && heads % of_keys) ||
        !describe(h, x->precision, batch * heads, x->m, x->n, x->dk, x->dv))
        return false;
    h->group = heads ? heads / of_keys : 1;
    return true;
}

bool pp_lay_out(struct layout *to, struct pp_span *span, const void *x,
                size_t each, pp_strides given, const size_t shape[4],
                bool written)
{
    size_t d = shape[3], one = shape[2] * d;
    pp_strides s = given.row ? given : (pp_strides){shape[1] * one, one, d};
    size_t strides[] = {s.batch, s.head, s.row}, bits = (uintptr_t)x | d * each;
    bool empty = !shape[0] || !shape[1] || !one, apart = true;
    double reach = (double)d;
    for (int e = 0; e < 3 && !empty; e++) {
        strides[e] = shape[e] == 1 ? 16 : strides[e];
        double below = (double)d;
        for (int f = 0; f < 3; f++)
            if (f != e && strides[f] <= strides[e])
                below += (double)(shape[f] - 1) * (double)strides[f];
        apart &= shape[e] == 1 || (double)strides[e] >= below;
        reach += (double)(shape[e] - 1) * (double)strides[e];
        bits |= strides[e] * each;
    }
    *to = (struct layout){strides[0], strides[1], strides[2], shape[1],
                          bits % 16 == 0};
    *span = pp_array(x, each, empty || reach > 0x1p52 ? 0 : (size_t)reach);
    return empty ||
           (reach <= 0x1p52 && pp_is_array(x, each, 1) && (apart || !written));
}

bool pp_describe_heads(struct heads *h, struct pp_span *spans,
                       const pp_attention_arguments *x)
{
    if (!x)
        return false;
    size_t batch = x->batch ? x->batch : 1, heads = x->heads, m = x->m,
           n = x->n;
    size_t of_keys = x->key_heads ? x->key_heads : heads;
    size_t each = element_bytes(x->precision);
    *h = (struct heads){.causal = x->causal,
                        .q = x->q,
                        .k = x->k,
                        .v = x->v,
                        .r = x->r,
                        .mask = x->bias ? x->bias : x->mask,
                        .is_bias = x->bias != NULL,
                        .lengths = x->lengths,
                        .log_sums = x->log_sums,
                        .log_sums_pitch =
                            x->log_sums_pitch ? x->log_sums_pitch : m,
                        .long_log_sums = x->long_log_sums || each == 8};
    h->scale =
        M_LOG2E * (x->scale != 0 ? x->scale : 1 / sqrt(fmax(1, (double)x->dk)));
    if (!pp_describe_sizes(h, x) || !(h->scale > 0) || !isfinite(h->scale) ||
        (x->mask && x->bias))
        return false;
    size_t of_sum = h->long_log_sums ? 8 : 4,
           summed = x->log_sums ? h->count : 0;
    size_t pitch = h->log_sums_pitch;
    spans[LOG_SUMS_SPAN] = pp_matrix(x->log_sums, of_sum, summed, pitch, pitch);
    spans[6] = pp_array(x->lengths, 4, batch);
    pp_strides of_mask = x->of_mask; // with a row of 0, it must not look dense
    size_t masked[] = {batch, heads, of_mask.row ? m : smaller(m, 1),
                       h->mask ? n : 0};
    of_mask.row += !of_mask.row;
    bool legal = pp_lay_out(&h->of_mask, spans + 5, h->mask, x->bias ? each : 1,
                            of_mask, masked, false);
    h->of_mask.row = x->of_mask.row;
    return legal && (uintptr_t)x->lengths % 4 == 0 &&
           pp_is_matrix(x->log_sums, of_sum, summed, m, h->log_sums_pitch) &&
           pp_lay_out(&h->of_r, spans + R_SPAN, x->r, each, x->of_r,
                      (size_t[]){batch, heads, m, x->dv}, true) &&
           pp_lay_out(&h->of_q, spans + 2, x->q, each, x->of_q,
                      (size_t[]){batch, heads, m, x->dk}, false) &&
           pp_lay_out(&h->of_k, spans + 3, x->k, each, x->of_k,
                      (size_t[]){batch, of_keys, n, x->dk}, false) &&
           pp_lay_out(&h->of_v, spans + 4, x->v, each, x->of_v,
                      (size_t[]){batch, of_keys, n, x->dv}, false);
}

pp_status pp_attention_with(const pp_gpu *gpu,
                            const pp_attention_arguments *arguments)
{
    struct heads h;
    struct pp_span spans[1 + HEADS_SPANS];
    if (!pp_describe_heads(&h, spans + 1, arguments))
        return PP_BAD_ARGUMENT;
    spans[0] = pp_space(
        gpu, pp_attention_work(h.precision, h.count, h.m, h.n, h.dk, h.dv));
    if (!pp_apart(3, 1 + HEADS_SPANS, spans))
        return PP_BAD_ARGUMENT;
    bool anything = h.count && h.m && (h.dv || h.log_sums);
    return anything ? PP_WITH_CUDA(pp_attend_at_best(gpu, h)) : PP_OK;
}

pp_status pp_attention(const pp_gpu *gpu, pp_precision precision, bool causal,
                       size_t heads, size_t m, size_t n, size_t dk, size_t dv,
                       double scale, const void *q, const void *k,
                       const void *v, void *r)
{
    pp_attention_arguments x = {
        precision,      heads,           m, n, dk, dv, q, k, v, r,
        .scale = scale, .causal = causal};
    return scale == 0 ? PP_BAD_ARGUMENT : pp_attention_with(gpu, &x);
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
