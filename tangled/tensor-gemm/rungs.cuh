// Tangled from the chapter tensor-gemm; edit that.
#pragma once
#include "parperf/gemm/tensor/parts.cuh"
#include "parperf/gemm/any/pp_sgemm.h"
#include "sgemm/rungs.h"
#include "tensor-gemm/inputs.h"
#include "tensor-gemm/manner.h"
#include <initializer_list>

using step = void (*)(pp_call *, const parts &);

inline void run_steps(job *j, std::initializer_list<step> steps)
{
    char *work = (char *)gpu_scratch(bytes_of_parts(j->M, j->K, j->N));
    pp_call call = pp_begin(NULL);
    parts g = pp_make_room(&call, product_of(j, GPU), work);
    flag_of_hand_over = &g.found->handed_over;
    for (step each : steps)
        each(&call, g);
    require_success(pp_end(&call));
}
