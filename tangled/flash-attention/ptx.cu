// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/rungs.cuh"

extern "C" void gpu_mma(struct job *job)
{
    attend(job, pp_attend_by_warps);
}
