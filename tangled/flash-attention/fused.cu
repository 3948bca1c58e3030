// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/rungs.cuh"

extern "C" void gpu_fused(struct job *job)
{
    attend(job, NULL);
}

extern "C" void gpu_library(struct job *job)
{
    heads h = heads_of(job, GPU);
    pp_gpu gpu = gpu_for(h);
    require_success(pp_attention(&gpu, h.precision, h.causal, h.count, h.m, h.n,
                                 h.dk, h.dv, 1 / sqrt((double)h.dk), h.q, h.k,
                                 h.v, h.r));
}

extern "C" void gpu_split_alone(struct job *job)
{
    heads h = heads_of(job, GPU);
    pp_gpu gpu = gpu_for(h);
    pp_call call = pp_begin(&gpu);
    pp_stage_heads(&call, h);
    require_success(pp_end(&call));
}
