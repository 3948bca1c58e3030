// Tangled from the chapter harness; edit that.
// For a rung that calls the library.
#pragma once
#include "harness/gpu.h"
#include "harness/harness.h"
#include "parperf/core/pp.h"

// The default stream, and so many bytes of gpu_scratch.
static inline pp_gpu gpu_with_work(size_t bytes)
{
    pp_gpu gpu = {NULL, bytes ? gpu_scratch(bytes) : NULL, bytes};
    return gpu;
}

static inline void require_success(pp_status status)
{
    if (status == PP_NO_MEMORY || status == PP_UNSUPPORTED)
        skip_rung("%s", pp_status_text(status));
    if (status != PP_OK)
        die(WRONG, "parperf: %s", pp_status_text(status));
}
