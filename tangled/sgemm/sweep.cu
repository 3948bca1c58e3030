// Tangled from chapters/15-sgemm.nw; edit that file.
#include "sgemm/plans.cuh"

template <typename Plan> void try_plan(const product &g)
{
    using S = shape<Plan>;
    note_library("%dx%d %dx%d %d %d %s", S::TALL, S::WIDE, S::ROWS, S::COLUMNS,
                 S::DEPTH, S::STAGES, S::SQUARES ? "squares" : "rows");
    follow<Plan>(g);
}

static void (*const candidates[])(const product &) = {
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
