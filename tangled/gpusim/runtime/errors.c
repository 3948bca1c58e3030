// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

static _Thread_local cudaError_t last;

cudaError_t told(int error)
{
    bool is_answer = error == cudaErrorNotReady && strstr(caller(), "Query");
    return error && !is_answer ? last = error : (cudaError_t)error;
}

cudaError_t cudaPeekAtLastError(void)
{
    return error_seen(last);
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = error_seen(last);
    last = error == cudaErrorAssert || error == cudaErrorLaunchFailure
               ? error
               : cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error)
{
    const char *name = runtime_error_name(error_seen(error));
    return name ? name : "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error_words(error);
}

cudaError_t cudaDeviceReset(void)
{
    CALL;
    int gpu = gpu_in_use();
    forget_modules(gpu);
    last = cudaSuccess;
    return told(cuDevicePrimaryCtxReset(gpu));
}
