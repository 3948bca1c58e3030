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
    bool masked = h.precision == PP_FP16 && (h.mask || h.lengths);
    if (call->capability == 90 && hopper_takes(&h) && !masked)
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

[[maybe_unused]] static bool suits_tf32(const pp_call *call, const heads &h)
{
    double rate = call->capability == 90 ? 88e6 : 50e6;
    double in_halves =
        21 + 2 * work_in_halves(&h) / rate + bytes_moved(&h) / 1.3e6;
    return 10 + 2 * work_in_tf32(&h) / 21e6 < in_halves;
}

pp_status pp_attend_at_best(const pp_gpu *gpu, heads h)
{
    pp_call call = pp_begin(gpu);
    bool narrow = h.n && h.dk && h.dv && h.dk <= 128 && h.dv <= 128;
    if (!pp_ok(&call))
        return call.status;
    if (narrow && h.precision != PP_FP16 &&
        h.m <= (h.precision == PP_FP32 ? 2U : 4U))
        return pp_attend_by_rows(&call, h), pp_end(&call);
#if HAVE_ptx
    if (narrow && h.precision == PP_FP32 && suits_tf32(&call, h) &&
        pp_attention_has_mma())
        return pp_attend_in_tf32(&call, h), pp_end(&call);
#endif
    return pp_attend(gpu, h, h.n && h.dv ? best_way(&call, h) : NULL);
}
