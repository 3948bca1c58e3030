// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

DRIVER(cuMemHostRegister, void *memory, size_t bytes, UNUSED unsigned flags)
{
    CALL;
    int gpu;
    TRY(current_gpu(&gpu));
    REQUIRE(memory && bytes);
    if (buffer_near(driver.device, (uintptr_t)memory) ||
        buffer_near(driver.device, (uintptr_t)memory + bytes - 1))
        return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
    borrow_buffer(driver.device, gpu, memory, bytes, kept_trace());
    return CUDA_SUCCESS;
}

DRIVER(cuMemHostUnregister, void *memory)
{
    CALL;
    struct buffer *b = buffer_near(driver.device, (uintptr_t)memory);
    if (!b || !b->borrowed || b->kind != PINNED)
        return CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
    wait_for_gpu(-1);
    release_buffer(driver.device, b, NULL);
    return CUDA_SUCCESS;
}

DRIVER(cuPointerGetAttribute, void *answer, CUpointer_attribute which,
       CUdeviceptr pointer)
{
    CALL;
    const struct buffer *b = buffer_near(driver.device, pointer);
    REQUIRE(b && !b->gone && pointer - b->base < MAX(b->bytes, 1));
    uint64_t *wide = answer;
    unsigned *narrow = answer;
    switch (which) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        return cuDevicePrimaryCtxRetain(answer, owner_of(b));
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *narrow = b->kind == PINNED ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        break;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        REQUIRE(host_can_reach(b));
        *wide = pointer;
        break;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *wide = pointer; break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: *narrow = b->kind == MANAGED; break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *narrow = owner_of(b); break;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *wide = b->base; break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *wide = b->bytes; break;
    default: refuse(text("attribute %d of a pointer", which));
    }
    return CUDA_SUCCESS;
}

// Unlike the last, this answers with zeros for a pointer that is not CUDA's.
DRIVER(cuPointerGetAttributes, unsigned count, CUpointer_attribute *which,
       void **answers, CUdeviceptr pointer)
{
    CALL;
    for (unsigned i = 0; i < count; i++) {
        bool narrow = which[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE ||
                      which[i] == CU_POINTER_ATTRIBUTE_IS_MANAGED ||
                      which[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
        if (cuPointerGetAttribute(answers[i], which[i], pointer))
            memset(answers[i], 0, narrow ? 4 : 8);
    }
    return CUDA_SUCCESS;
}

DRIVER(cuMemGetAddressRange, CUdeviceptr *base, size_t *bytes,
       CUdeviceptr pointer)
{
    CALL;
    if (base)
        TRY(cuPointerGetAttribute(base, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                  pointer));
    return bytes ? cuPointerGetAttribute(bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                         pointer)
                 : CUDA_SUCCESS;
}

DRIVER(cuMemHostGetDevicePointer, CUdeviceptr *pointer, void *host,
       UNUSED unsigned flags)
{
    return cuPointerGetAttribute(pointer, CU_POINTER_ATTRIBUTE_HOST_POINTER,
                                 (uintptr_t)host);
}
