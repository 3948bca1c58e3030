// Tangled from the chapter flash-attention; edit that.
// What the rungs that call the library share.
#pragma once
#include "flash-attention/job.h"
#include "parperf/attention/staged.cuh"

inline pp_gpu gpu_for(const heads &h)
{
    return gpu_with_work(
        pp_attention_work(h.precision, h.count, h.m, h.n, h.dk, h.dv));
}

inline void attend(const job *job, attention_way *way)
{
    heads h = heads_of(job, GPU);
    pp_gpu gpu = way ? gpu_for(h) : pp_gpu{};
    require_success(pp_attend(&gpu, h, way));
}

inline void attend_in_place(const job *job,
                            void (*way)(pp_call *, const heads &))
{
    heads h = heads_of(job, GPU);
    pp_gpu gpu = gpu_for(h);
    pp_call call = pp_begin(&gpu);
    way(&call, h);
    require_success(pp_end(&call));
}
