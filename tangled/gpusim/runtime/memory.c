// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

static int describe_pointer(struct cudaPointerAttributes *a,
                            const void *pointer)
{
    CUdeviceptr p = (uintptr_t)pointer;
    unsigned type = 0, managed = 0;
    *a = (struct cudaPointerAttributes){
        cudaMemoryTypeUnregistered, cudaInvalidDeviceId, NULL, (void *)pointer};
    if (cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, p) !=
        CUDA_SUCCESS)
        return cudaSuccess;
    cuPointerGetAttribute(&managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, p);
    a->type = managed ? cudaMemoryTypeManaged : (enum cudaMemoryType)type;
    a->devicePointer = (void *)pointer;
    a->hostPointer = a->type == cudaMemoryTypeDevice ? NULL : (void *)pointer;
    return cuPointerGetAttribute(&a->device,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, p);
}

// clang-format off
#define TO(pointer) ((CUdeviceptr *)(pointer))
API(cudaMalloc, (void **p, size_t n), cuMemAlloc(TO(p), n))
API(cudaMallocManaged, (void **p, size_t n, unsigned flags),
    cuMemAllocManaged(TO(p), n, flags))
API(cudaMallocHost, (void **p, size_t n), cuMemAllocHost(p, n))
API(cudaHostAlloc, (void **p, size_t n, unsigned flags),
    cuMemHostAlloc(p, n, flags))
API(cudaMallocPitch, (void **p, size_t *pitch, size_t width, size_t height),
    cuMemAllocPitch(TO(p), pitch, width, height, 4))
API(cudaMalloc3D, (struct cudaPitchedPtr *p, struct cudaExtent e),
    p->xsize = e.width, p->ysize = e.height,
    cuMemAllocPitch(TO(&p->ptr), &p->pitch, e.width, e.height * e.depth, 4))
IN_STREAM(cudaMallocAsync, (void **p, size_t n, cudaStream_t s),
          cuMemAllocAsync(TO(p), n, s))
IN_STREAM(cudaMallocFromPoolAsync,
          (void **p, size_t n, UNUSED cudaMemPool_t pool, cudaStream_t s),
          cuMemAllocAsync(TO(p), n, s))
API(cudaFree, (void *p), cuMemFree((uintptr_t)p))
API(cudaFreeHost, (void *p), cuMemFreeHost(p))
IN_STREAM(cudaFreeAsync, (void *p, cudaStream_t s),
          cuMemFreeAsync((uintptr_t)p, s))
API(cudaMemGetInfo, (size_t *spare, size_t *all), cuMemGetInfo(spare, all))
API(cudaHostRegister, (void *p, size_t n, unsigned flags),
    cuMemHostRegister(p, n, flags))
API(cudaHostUnregister, (void *p), cuMemHostUnregister(p))
API(cudaHostGetDevicePointer, (void **p, void *host, unsigned flags),
    cuMemHostGetDevicePointer(TO(p), host, flags))
API(cudaPointerGetAttributes, (struct cudaPointerAttributes *a, const void *p),
    describe_pointer(a, p))
API(cudaGetSymbolAddress, (void **p, const void *symbol),
    find_symbol(symbol, TO(p), NULL))
API(cudaGetSymbolSize, (size_t *n, const void *symbol),
    find_symbol(symbol, NULL, n))
// clang-format on
