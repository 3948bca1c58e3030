// Tangled from the chapter flash-attention; edit that.
#include "parperf/attention/plain.cuh"

template <typename T>
static void attend_plainly(pp_call *call, const heads &h, const bool *wanted)
{
    size_t blocks = h.count * tiles_in(h.m, QUERIES) * bands_of_columns(h);
    launch_early(call, fused<T>, blocks, 128, 0, h, wanted);
}

pp_status pp_attend(const pp_gpu *gpu, heads h, attention_way *way)
{
    pp_call call = pp_begin(gpu);
    if (way) {
        staged g = pp_stage_heads(&call, h);
        way(&call, g);
        if (h.precision == PP_FP32)
            attend_plainly<float>(&call, h, g.redo);
    } else {
        with_type(h.precision, [&](auto zero) {
            attend_plainly<decltype(zero)>(&call, h, NULL);
        });
    }
    return pp_end(&call);
}

static attention_way *best_way(const pp_call *call, const heads &h)
{
    (void)call, (void)h;
#if HAVE_hopper
    if (call->capability == 90 && hopper_takes(&h))
        return pp_attend_on_hopper;
#endif
#if HAVE_ptx
    bool roomy = call->capability % 10 == 0 && call->shared_bytes >= 160 << 10;
    bool suited = h.precision != PP_FP64 || roomy;
    if (suited && tensor_cores_take(&h) && pp_attention_has_mma())
        return pp_attend_by_warps;
#endif
    return NULL;
}

pp_status pp_attend_at_best(const pp_gpu *gpu, heads h)
{
    pp_call call = pp_begin(gpu);
    size_t bytes = (size_t)h.count * h.m * h.dv * element_bytes(h.precision);
    if (pp_ok(&call) && h.n > 0)
        return pp_attend(gpu, h, best_way(&call, h));
    if (pp_ok(&call))
        pp_ok(&call, cudaMemsetAsync(h.r, 0, bytes, call.stream));
    return pp_end(&call);
}
