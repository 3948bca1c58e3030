// Tangled from the chapter training; edit that.
#include "parperf/attention/backward/backward.h"

static bool describe_sizes(struct backward *b, const pp_attention_arguments *x,
                           const pp_attention_gradients *d)
{
    if (!x || !d || !pp_describe_sizes(&b->h, x) || x->precision != PP_FP32 ||
        x->dk > 256 || x->dv > 256)
        return false;
    bool batch = d->bias && d->summed_over_batch,
         heads = d->bias && d->summed_over_heads;
    size_t sequences = x->batch ? x->batch : 1;
    b->planes = (batch ? 1 : sequences) * (heads ? 1 : x->heads);
    b->sharers = (batch ? sequences : 1) * (heads ? x->heads : 1);
    b->plane_step = heads ? x->heads : 1, b->sharer_step = heads ? 1 : x->heads;
    return true;
}

size_t pp_attention_backward_work(const pp_attention_arguments *forward,
                                  const pp_attention_gradients *gradients)
{
    struct backward b = {0};
    size_t bytes = 0;
    if (describe_sizes(&b, forward, gradients))
        for (int area = 0; area < BACKWARD_AREAS; area++)
            bytes += bytes_for_backward(&b, area);
    return pp_with_slack(bytes);
}

pp_status pp_backward_by(const pp_gpu *gpu, const pp_attention_arguments *x,
                         const pp_attention_gradients *d, enum backward_way way)
{
    struct backward b;
    struct pp_span spans[GRADIENTS + 2 + HEADS_SPANS],
        *read = spans + GRADIENTS + 1;
    if (!describe_sizes(&b, x, d) || !pp_describe_heads(&b.h, read + 1, x) ||
        (!x->log_sums && b.h.count && x->m) || (d->bias && !x->bias))
        return PP_BAD_ARGUMENT;
    b.dr = d->r, b.dq = d->q, b.dk = d->k, b.dv = d->v, b.dbias = d->bias;
    size_t batch = x->batch ? x->batch : 1, of_keys = x->heads / b.h.group;
    size_t pitch = d->bias_pitch ? d->bias_pitch : x->n;
    spans[GRADIENTS] = pp_space(gpu, pp_attention_backward_work(x, d));
    bool legal =
        pitch >= x->n && pitch <= INT32_MAX &&
        pp_lay_out(&b.of_dr, read, d->r, 4, d->of_r,
                   (size_t[]){batch, x->heads, x->m, x->dv}, false) &&
        pp_lay_out(b.of + DQ, spans + DQ, d->q, 4, d->of_q,
                   (size_t[]){batch, x->heads, x->m, x->dk}, true) &&
        pp_lay_out(b.of + DK, spans + DK, d->k, 4, d->of_k,
                   (size_t[]){batch, of_keys, x->n, x->dk}, true) &&
        pp_lay_out(b.of + DV, spans + DV, d->v, 4, d->of_v,
                   (size_t[]){batch, of_keys, x->n, x->dv}, true) &&
        pp_lay_out(b.of + DBIAS, spans + DBIAS, d->bias, 4, (pp_strides){0},
                   (size_t[]){1, b.planes, x->m, d->bias ? pitch : 0}, true);
    if (!legal || !pp_apart(GRADIENTS + 1, sizeof spans / sizeof *spans, spans))
        return PP_BAD_ARGUMENT;
    b.of[DBIAS].row = pitch;
    return b.h.count && (x->m || x->n)
               ? PP_WITH_CUDA(pp_differentiate(gpu, &b, way))
               : PP_OK;
}

pp_status pp_attention_backward(const pp_gpu *gpu,
                                const pp_attention_arguments *forward,
                                const pp_attention_gradients *gradients)
{
    return pp_backward_by(gpu, forward, gradients, BEST_WAY);
}
