// Tangled from the chapter parperf; edit that.
#include "parperf/core/call.cuh"

static pp_status meaning_of(cudaError_t error)
{
    switch (error) {
    case cudaErrorMemoryAllocation: return PP_NO_MEMORY;
    case cudaErrorNoDevice:
    case cudaErrorStubLibrary:
    case cudaErrorInsufficientDriver: return PP_NO_DEVICE;
    case cudaErrorNotSupported:
    case cudaErrorLaunchOutOfResources:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorNoKernelImageForDevice: return PP_UNSUPPORTED;
    default: return PP_CUDA_ERROR;
    }
}

bool pp_ok(pp_call *call, cudaError_t error)
{
    if (error != cudaSuccess) {
        if (call->callers_error == cudaSuccess)
            cudaGetLastError();
        call->status = call->status ? call->status : meaning_of(error);
    }
    return call->status == PP_OK;
}

pp_call pp_begin(const pp_gpu *gpu)
{
    pp_call call = {};
    call.given = gpu ? *gpu : pp_gpu{};
    call.stream = (cudaStream_t)call.given.stream;
    int device = 0;
    call.callers_error = cudaPeekAtLastError();
    pp_ok(&call, cudaGetDevice(&device));
    auto ask = [&](cudaDeviceAttr which) {
        int answer = 1;
        if (pp_ok(&call))
            pp_ok(&call, cudaDeviceGetAttribute(&answer, which, device));
        return answer;
    };
    call.capability = 10 * ask(cudaDevAttrComputeCapabilityMajor) +
                      ask(cudaDevAttrComputeCapabilityMinor);
    call.multiprocessors = ask(cudaDevAttrMultiProcessorCount);
    call.shared_bytes = ask(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    call.cache_bytes = ask(cudaDevAttrL2CacheSize);
    call.tallest_grid = ask(cudaDevAttrMaxGridDimY);
    return call;
}

void *pp_work(pp_call *call, size_t bytes)
{
    if (!pp_ok(call) || bytes == 0)
        return NULL;
    if (!call->given.work) {
        pp_ok(call, cudaMallocAsync(&call->from_pool, bytes, call->stream));
        return call->from_pool;
    }
    size_t skipped = -(uintptr_t)call->given.work % PP_WORK_ALIGNMENT;
    if (call->given.work_bytes < bytes + skipped)
        call->status = PP_SMALL_WORK;
    return pp_ok(call) ? (char *)call->given.work + skipped : NULL;
}

pp_status pp_end(pp_call *call)
{
    if (call->from_pool)
        pp_ok(call, cudaFreeAsync(call->from_pool, call->stream));
    return call->status;
}
