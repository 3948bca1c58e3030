// Tangled from the chapter tensor-gemm; edit that.
#include "tensor-gemm/inputs.h"
#include "tensor-gemm/manner.h"

static void follow_best(struct job *job, struct allowed allowed)
{
    struct product g = product_as_stored(job);
    pp_gpu gpu = gpu_with_work(pp_room_for_any_plan(&g));
    require_success(
        PP_WITH_CUDA(pp_multiply_planned(&gpu, g, allowed, &last_plan)));
}

void gpu_direct(struct job *job)
{
    follow_best(job, (struct allowed){DIRECT, SLICES - 1, 0});
}

void gpu_slices(struct job *job)
{
    follow_best(job, (struct allowed){SLICES, FUSED - 1, 0});
}

void gpu_fused(struct job *job)
{
    follow_best(job, (struct allowed){FUSED, GROUPS - 1, 0});
}

void gpu_plan(struct job *job)
{
    int kernel = knob("kernel");
    follow_best(job, (struct allowed){kernel, kernel, knob("pieces")});
}

void gpu_chosen(struct job *job)
{
    follow_best(job, (struct allowed){DIRECT, PIPELINED, 0});
}
