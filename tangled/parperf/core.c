// Tangled from chapters/91-parperf.nw; edit that file.
#include "parperf/core.h"

const char *pp_status_text(pp_status status)
{
    switch (status) {
    case PP_OK: return "no error";
    case PP_BAD_ARGUMENT: return "an argument breaks the function's contract";
    case PP_NO_MEMORY: return "there is no memory for working space";
    case PP_NO_DEVICE: return "there is no GPU, or no driver or code for one";
    case PP_SMALL_WORK: return "the working space is too small";
    case PP_UNSUPPORTED: return "this GPU cannot run these kernels";
    case PP_CUDA_ERROR: return "CUDA reported an error";
    }
    return "unknown status";
}
