// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/rungs.cuh"
#include "parperf/attention/groups.cuh"

template <manner HOW> static void of_halves(const job *j)
{
    attend(j, launch_groups<by_wgmma<__half, 128, HOW>>);
}

// clang-format off
extern "C" void gpu_in_order(job *j) { of_halves<IN_ORDER>(j); }
extern "C" void gpu_skewed(job *j) { of_halves<SKEWED>(j); }
extern "C" void gpu_hopper(job *j) { attend(j, pp_attend_on_hopper); }
