// Tangled from the chapter sgemm; edit that.
#include "parperf/gemm/fp32/plans.cuh"
#include "sgemm/rungs.h"

template <typename Plan> void run(job *j)
{
    pp_call call = pp_begin(NULL);
    follow<Plan>(&call, product_of(j, GPU));
    if (call.status == PP_UNSUPPORTED)
        skip_rung("the plan asks for %zu bytes of shared memory, and this GPU "
                  "has %zu",
                  shape<Plan>::BYTES, call.shared_bytes);
    require_success(pp_end(&call));
}

struct unpadded : staged {
    static constexpr int PAD = 0;
};

// clang-format off
extern "C" {
void gpu_unpadded(job *j) { run<unpadded>(j); }
void gpu_staged(job *j) { run<staged>(j); }
void gpu_warp_tiles(job *j) { run<warp_tiles>(j); }
void gpu_long_tiles(job *j) { run<long_tiles>(j); }
void gpu_spread(job *j) { run<spread>(j); }
void gpu_snaking(job *j) { run<snaking>(j); }
void gpu_banded(job *j) { run<banded>(j); }
void gpu_wide_stores(job *j) { run<wide_stores>(j); }
}
// clang-format on

template <typename Plan> void try_plan(job *j)
{
    using S = shape<Plan>;
    note_library("%dx%d %dx%d %d %d %s", S::TALL, S::WIDE, S::ROWS, S::COLUMNS,
                 S::DEPTH, S::STAGES, S::SQUARES ? "squares" : "rows");
    run<Plan>(j);
}

static void (*const candidates[])(job *) = {
    try_plan<full_tile>,
    try_plan<wide_stores>,
    try_plan<variant<4, 1, 8, 16, 16, 4, 2, 14>>,
    try_plan<variant<4, 1, 8, 16, 8, 4, 2, 7>>,
    try_plan<variant<4, 2, 8, 8, 16, 3, 2, 12>>,
    try_plan<variant<4, 2, 8, 16, 16, 3, 1, 14>>,
    try_plan<half_tile>,
    try_plan<variant<2, 1, 8, 8, 16, 4, 4, 12>>,
    try_plan<variant<2, 2, 4, 8, 16, 4, 4, 12>>,
    try_plan<small_tile>,
};

extern "C" void gpu_candidate(job *job)
{
    candidates[knob("plan") - 1](job);
}

extern "C" void gpu_chosen(job *j)
{
    require_success(pp_sgemm_fp32(NULL, false, false, j->M, j->N, j->K, 1,
                                  j->gpu_a, j->K, j->gpu_b, j->N, 0, j->gpu_c,
                                  j->N));
}
