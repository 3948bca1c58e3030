// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/rungs.cuh"

extern "C" void gpu_fused(struct job *job)
{
    attend(job, NULL);
}

extern "C" void gpu_rows(struct job *job)
{
    attend_in_place(job, pp_attend_by_rows);
}

extern "C" void gpu_split_alone(struct job *job)
{
    heads h = heads_of(job, GPU);
    pp_gpu gpu = gpu_for(h);
    pp_call call = pp_begin(&gpu);
    pp_stage_heads(&call, h);
    require_success(pp_end(&call));
}
