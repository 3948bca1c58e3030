// Tangled from the chapter tensor-gemm; edit that.
#include "tensor-gemm/rungs.cuh"

extern "C" void gpu_hopper_tile(job *j)
{
    step as_told = [](pp_call *call, const parts &g) {
        pp_by_groups_with(call, g, knob("tile"));
    };
    run_steps(j, {pp_split, as_told, pp_finish});
}

extern "C" void gpu_hopper(job *j)
{
    run_steps(j, {pp_split, pp_by_groups, pp_finish});
}

extern "C" void gpu_whole_tiles(job *j)
{
    step uncut = [](pp_call *call, const parts &given) {
        parts g = given;
        g.most_pieces = 1;
        pp_by_groups(call, g);
    };
    run_steps(j, {pp_split, uncut, pp_finish});
}

extern "C" void gpu_witnessed(job *j)
{
    step by_panels = [](pp_call *call, const parts &g) {
        pp_by_halves_or_thirds(call, g, 0);
    };
    run_steps(j, {pp_split, by_panels});
}
