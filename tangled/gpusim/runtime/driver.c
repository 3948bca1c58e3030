// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/memory/copies.h"
#include "gpusim/runtime/runtime.h"
#if CUDART_VERSION >= 12000
#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

CUresult cuTensorMapEncodeTiled(
    CUtensorMap *to, CUtensorMapDataType type, cuuint32_t rank, void *address,
    const cuuint64_t *sizes, const cuuint64_t *strides, const cuuint32_t *box,
    const cuuint32_t *steps, CUtensorMapInterleave interleave,
    CUtensorMapSwizzle swizzle, UNUSED CUtensorMapL2promotion promotion,
    CUtensorMapFloatOOBfill fill)
{
    static const uint8_t bytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4};
    bool plain =
        (size_t)type < sizeof bytes && !interleave && !fill && swizzle < 4;
    bool legal = rank >= 1 && rank <= 5 && (uintptr_t)address % 16 == 0;
    struct tensor_map map = {TENSOR_MAP_MAGIC, (uintptr_t)address, .rank = rank,
                             .element = plain ? bytes[type] : 16,
                             .swizzle = 16 << swizzle % 4};
    for (unsigned d = 0; legal && d < rank; d++) {
        map.sizes[d] = sizes[d], map.box[d] = box[d],
        map.strides[d] = d ? strides[d - 1] : 0;
        legal = sizes[d] >= 1 && sizes[d] <= UINT32_MAX && box[d] >= 1 &&
                box[d] <= 256 && map.strides[d] % 16 == 0;
        plain &= steps[d] == 1;
    }
    if (!plain)
        stop(NOT_SIMULATED,
             "%s: a tensor map that interleaves, skips or converts its "
             "elements, "
             "or fills with NaN, is not simulated",
             trace_name(kept_trace()));
    unsigned width = map.box[0] * map.element;
    if (!legal || width % 16 || (swizzle && width > map.swizzle))
        return CUDA_ERROR_INVALID_VALUE;
    memset(to, 0, sizeof *to);
    memcpy(to, &map, sizeof map);
    return CUDA_SUCCESS;
}

EXPORTED cudaError_t cudaGetDriverEntryPointByVersion(
    const char *name, void **function, UNUSED unsigned version,
    UNUSED unsigned long long flags,
    enum cudaDriverEntryPointQueryResult *result)
{
    if (!same(name, "cuTensorMapEncodeTiled"))
        stop(NOT_SIMULATED, "%s: the driver's %s is not simulated",
             trace_name(kept_trace()), name);
    *function = (void *)cuTensorMapEncodeTiled;
    if (result)
        *result = cudaDriverEntryPointSuccess;
    return cudaSuccess;
}

EXPORTED cudaError_t cudaGetDriverEntryPoint(
    const char *name, void **function, unsigned long long flags,
    enum cudaDriverEntryPointQueryResult *result)
{
    return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION,
                                            flags, result);
}
#endif
