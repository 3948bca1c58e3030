// Tangled from the chapter flash-attention; edit that.
// The heads as the tensor cores' kernels see them, and the ways to attend.
#pragma once
#include "parperf/attention/matrices.cuh"
#include "parperf/core/call.cuh"

struct source { // one head of an operand
    const char *start;
    size_t row, part;
    unsigned lines, width;
    bool aligned;
};

struct operand {
    char *start;
    layout at; // its heads are the planes
    unsigned width;
    bool aligned;

    __device__ char *line(unsigned plane, unsigned number) const
    {
        return start + offset_of(at, plane, number);
    }

    template <typename M> __device__ uint2 plane_of(unsigned head) const
    {
        return M::PARTS == 2 ? uint2{0, head}
                             : uint2{head % at.heads, head / at.heads};
    }

    template <typename M>
    __device__ source of(unsigned head, unsigned lines) const
    {
        return {
            line(M::PARTS * head, 0), at.row, at.head, lines, width, aligned};
    }
};

inline operand in_place(const void *x, layout at, size_t each, unsigned d)
{
    at.batch *= each, at.head *= each, at.row *= each;
    return {(char *)x, at, (unsigned)(d * each), at.aligned};
}

inline operand dense(char *x, size_t lines, size_t width, unsigned parts)
{
    return {x,
            {parts * lines * width, lines * width, width, parts, true},
            (unsigned)width,
            true};
}

struct staged {
    heads h;
    operand q, k, v;
    float factor; // the scale, for halves
    unsigned splits, paired;
    void *partial;
    float *maxima, *factors; // these three are only for floats
    bool *redo;

    __device__ float *maxima_of(size_t head, bool of_v) const
    {
        return maxima + head * (padded(h.dk) + padded(h.dv)) +
               (of_v ? padded(h.dk) : 0);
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
staged pp_in_place(const heads &);
staged pp_stage_heads(pp_call *, const heads &);
// These two take their input in place.
void pp_attend_in_tf32(pp_call *, const heads &);
void pp_attend_by_rows(pp_call *, const heads &);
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
