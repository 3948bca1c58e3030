#!/bin/sh
# list_names.sh errors|functions INCLUDE: the names in a toolkit's headers, as C.
set -eu
cd "$2"
if [ "$1" = errors ]; then
    sed -En 's/^ *(cudaSuccess|cudaError\w+|CUDA_SUCCESS|CUDA_ERROR_\w+) *= *([0-9]+).*/{"\1", \2},/p' \
        driver_types.h cuda.h
    exit
fi
echo 'LACKS(cuProfilerInitialize)' # PyCUDA names it, and its header is packaged apart
# A program calls one of these first. So it is stopped by name, even if its build
# has found the real library.
printf 'LACKS(%s)\n' cusparseCreate cusolverDnCreate cusolverSpCreate cusolverRfCreate \
    cufftCreate cufftPlan1d cufftPlan2d cufftPlan3d cufftPlanMany cudnnCreate
# cuda.h renames its functions with macros, so the versions are left to it.
for header in cuda.h cuda_runtime_api.h cublas_api.h cublasLt.h curand.h; do
    [ ! -f $header ] || tr '\n' ' ' <$header |
        grep -Eo '(CUDAAPI +cu[A-Za-z0-9]+|(CUDARTAPI|CUBLASWINAPI|CURANDAPI) +cu\w+) *\('
done | sed -E 's/\w+ +(\w+).*/LACKS(\1)/' | sort -u
