// Tangled from the chapter sim-libraries; edit that.
#include "gpusim/libraries/jobs.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
// clang-format off
#define DOES(name, parameters, ...) \
    EXPORTED int cublas##name parameters { __VA_ARGS__; return 0; }
#define HANDLE struct blas *h
DOES(Create_v2, (struct blas **h), *h = zeroed(1, sizeof **h))
DOES(Destroy_v2, (HANDLE), free(h))
DOES(LtCreate, (struct blas **h), cublasCreate_v2(h))
DOES(LtDestroy, (HANDLE), free(h))
DOES(SetStream_v2, (HANDLE, CUstream s), h->stream = s)
DOES(GetStream_v2, (HANDLE, CUstream *s), *s = h->stream)
DOES(SetPointerMode_v2, (HANDLE, int mode), h->pointer_mode = mode)
DOES(GetPointerMode_v2, (HANDLE, int *mode), *mode = h->pointer_mode)
DOES(SetMathMode, (HANDLE, int mode), h->math_mode = mode)
DOES(GetMathMode, (HANDLE, int *mode), *mode = h->math_mode)
DOES(SetWorkspace_v2, (HANDLE, void *space, size_t bytes))
DOES(SetAtomicsMode, (HANDLE, int mode))
DOES(GetVersion_v2, (HANDLE, int *version), *version = 10 * CUDA_VERSION)
// clang-format on
// NOLINTEND(misc-unused-parameters)

EXPORTED const char *cublasGetStatusName(int status)
{
    return !status                  ? "CUBLAS_STATUS_SUCCESS"
           : status == BLAS_INVALID ? "CUBLAS_STATUS_INVALID_VALUE"
                                    : "CUBLAS_STATUS_EXECUTION_FAILED";
}

EXPORTED const char *cublasGetStatusString(int status)
{
    return cublasGetStatusName(status);
}

EXPORTED int cublasSetMatrix(int rows, int columns, int each, const void *from,
                             int from_leading, void *to, int to_leading)
{
    CALL;
    CUDA_MEMCPY2D c = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                       .srcDevice = (uintptr_t)from,
                       .srcPitch = (size_t)from_leading * each,
                       .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                       .dstDevice = (uintptr_t)to,
                       .dstPitch = (size_t)to_leading * each,
                       .WidthInBytes = (size_t)rows * each,
                       .Height = columns};
    return cuMemcpy2D(&c) ? BLAS_FAILED : 0;
}

// clang-format off
#define MOVES(name, rows, columns, ...)                                   \
    EXPORTED int cublas##name(__VA_ARGS__, int each, const void *from,    \
                              int a, void *to, int b)                     \
    { CALL; return cublasSetMatrix(rows, columns, each, from, a, to, b); }
MOVES(GetMatrix, m, n, int m, int n)
MOVES(SetVector, 1, n, int n) MOVES(GetVector, 1, n, int n)
    // clang-format on
