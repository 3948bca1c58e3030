// Tangled from the chapter harness; edit that.
#include "harness/cublas.cuh"

void check_cublas(cublasStatus_t status)
{
    if (status == CUBLAS_STATUS_ALLOC_FAILED ||
        status == CUBLAS_STATUS_ARCH_MISMATCH ||
        status == CUBLAS_STATUS_NOT_SUPPORTED)
        skip_rung("cuBLAS: %s", cublasGetStatusString(status));
    if (status != CUBLAS_STATUS_SUCCESS)
        die(WRONG, "cuBLAS: %s", cublasGetStatusString(status));
}

cublasHandle_t cublas()
{
    static cublasHandle_t handle;
    static int version;
    if (!handle) {
        check_cublas(cublasCreate(&handle));
        check_cublas(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
        check_cublas(cublasGetVersion(handle, &version));
    }
    note_library("cuBLAS %d.%d.%d, default math mode (FP32)", version / 10000,
                 version / 100 % 100, version % 100);
    return handle;
}
