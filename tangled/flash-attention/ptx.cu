// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/rungs.cuh"

extern "C" void gpu_mma(struct job *job)
{
    attend(job, pp_attend_by_warps);
}

extern "C" void gpu_tf32x3(struct job *job)
{
    attend_in_place(job, pp_attend_in_tf32);
}
