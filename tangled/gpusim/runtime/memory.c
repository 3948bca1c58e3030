// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

static size_t card_bytes(void)
{
    return (size_t)settings.card.memory_gib << 30;
}

static cudaError_t allocate(void **pointer, size_t bytes, enum kind kind)
{
    CALL;
    if (!pointer)
        return fail(cudaErrorInvalidValue);
    *pointer = NULL;
    if (device_error())
        return device_error();
    if (bytes > card_bytes() - MIN(bytes_in_use(), card_bytes()))
        return fail(cudaErrorMemoryAllocation);
    if (bytes) {
        struct buffer *b = new_buffer(kind, bytes, kept_trace());
        *pointer = as_pointer(b->base);
        if (host_can_reach(b))
            watch_pages(b);
    }
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes)
{
    return allocate(pointer, bytes, DEVICE);
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes,
                              UNUSED unsigned flags)
{
    return allocate(pointer, bytes, MANAGED);
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, UNUSED unsigned flags)
{
    return allocate(pointer, bytes, PINNED);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width,
                            size_t height)
{
    size_t bytes;
    *pitch = ROUND_UP(width, 512);
    return cudaMalloc(pointer, __builtin_mul_overflow(*pitch, height, &bytes)
                                   ? SIZE_MAX
                                   : bytes);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *p, struct cudaExtent e)
{
    p->xsize = e.width, p->ysize = e.height;
    return cudaMallocPitch(&p->ptr, &p->pitch, e.width, e.height * e.depth);
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *all_bytes)
{
    CALL;
    *all_bytes = card_bytes();
    *free_bytes =
        MIN(card_bytes() - MIN(bytes_in_use(), card_bytes()), bytes_to_spare());
    return cudaSuccess;
}

static cudaError_t release_buffer(void *pointer, bool pinned, const char *name)
{
    struct buffer *b = buffer_near((uintptr_t)pointer);
    if (!pointer)
        return cudaSuccess;
    if (b && b->gone)
        return misuse(cudaErrorInvalidValue, NULL,
                      "%s is given %s that is already freed%s\n"
                      "free each buffer once",
                      name, name_of(b), history_of(b));
    if (!b || b->base != (uintptr_t)pointer || !b->made || b->borrowed ||
        (b->kind == PINNED) != pinned)
        return misuse(cudaErrorInvalidValue, NULL,
                      "%s is given %s%s%s\nmatch cudaMalloc and "
                      "cudaMallocManaged with cudaFree, cudaMallocHost with "
                      "cudaFreeHost, and malloc with free",
                      name,
                      !b                              ? "a host pointer"
                      : b->base == (uintptr_t)pointer ? ""
                                                      : "the middle of ",
                      b ? name_of(b) : "", b ? history_of(b) : "");
    free_buffer(b, kept_trace());
    return device_error();
}

cudaError_t cudaFree(void *pointer)
{
    CALL;
    if (pointer)
        wait_for(NULL);
    return release_buffer(pointer, false, "cudaFree");
}

cudaError_t cudaFreeHost(void *pointer)
{
    CALL;
    if (pointer)
        wait_for(NULL);
    return release_buffer(pointer, true, "cudaFreeHost");
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t handle)
{
    CALL;
    cudaStream_t s = stream_for(handle);
    struct buffer *b = buffer_near((uintptr_t)pointer);
    if (s && b && !b->gone)
        note_copy(begin_work(&s->view, s->number, 1, "cudaFreeAsync"), b, 0,
                  b->bytes, STORE, false);
    return s ? release_buffer(pointer, false, "cudaFreeAsync")
             : fail(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaHostRegister(void *memory, size_t bytes, UNUSED unsigned flags)
{
    CALL;
    if (!memory || !bytes)
        return fail(cudaErrorInvalidValue);
    if (buffer_near((uintptr_t)memory) ||
        buffer_near((uintptr_t)memory + bytes - 1))
        return fail(cudaErrorHostMemoryAlreadyRegistered);
    watch_pages(borrow_buffer(memory, bytes, kept_trace()));
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *memory)
{
    CALL;
    struct buffer *b = buffer_near((uintptr_t)memory);
    if (!b || !b->borrowed)
        return fail(cudaErrorHostMemoryNotRegistered);
    wait_for(NULL);
    free_buffer(b, NULL);
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *a,
                                     const void *pointer)
{
    CALL;
    const struct buffer *b = buffer_near((uintptr_t)pointer);
    *a = (struct cudaPointerAttributes){
        cudaMemoryTypeUnregistered, cudaInvalidDeviceId, NULL, (void *)pointer};
    if (b && !b->gone && (uintptr_t)pointer - b->base < b->bytes)
        *a = (struct cudaPointerAttributes){
            b->kind == PINNED    ? cudaMemoryTypeHost
            : b->kind == MANAGED ? cudaMemoryTypeManaged
                                 : cudaMemoryTypeDevice,
            0, (void *)pointer, host_can_reach(b) ? (void *)pointer : NULL};
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host,
                                     UNUSED unsigned flags)
{
    struct cudaPointerAttributes a;
    cudaPointerGetAttributes(&a, host);
    *device = a.hostPointer ? a.devicePointer : NULL;
    return *device ? cudaSuccess : fail(cudaErrorInvalidValue);
}
