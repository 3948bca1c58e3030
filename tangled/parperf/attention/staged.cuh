// Tangled from the chapter flash-attention; edit that.
// The heads as the tensor cores' kernels see them, and the ways to attend.
#pragma once
#include "parperf/attention/attention.h"
#include "parperf/core/call.cuh"
#include "parperf/attention/softmax.cuh"

struct operand {
    uint4 *pieces;
    unsigned lines, width; // of a plane; the width is in pieces

    __device__ uint4 *line(size_t plane, unsigned number) const
    {
        return pieces + (plane * lines + number) * width;
    }
};

struct staged {
    heads h;
    operand q, k, v;
    float factor; // the scale, for halves
    unsigned splits;
    void *partial;
    float *maxima, *factors; // these three are only for floats
    bool *redo;

    __device__ float *maxima_of(size_t head, bool of_v) const
    {
        return maxima + 8 * (head * (k.width + v.width) + (of_v ? k.width : 0));
    }

    template <typename T>
    __device__ real<T> *partial_of(size_t row, unsigned split) const
    {
        return (real<T> *)partial +
               (row * splits + split) * partial_pitch(h.dv);
    }
};

typedef void attention_way(pp_call *, const staged &);
attention_way pp_attend_by_warps, pp_attend_on_hopper;
bool pp_attention_has_mma(); // was the first compiled for sm_80 or later?
staged pp_stage_heads(pp_call *, const heads &);
// With no way, it uses the plain fused kernel.
pp_status pp_attend(const pp_gpu *, heads, attention_way *);

// Calls work with a zero of the precision's type.
template <typename Work> void with_type(pp_precision precision, Work work)
{
    if (precision == PP_FP16)
        work(__half());
    else if (precision == PP_FP32)
        work(0.0F);
    else
        work(0.0);
}
