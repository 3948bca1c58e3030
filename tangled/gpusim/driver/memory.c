// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

static size_t free_on(int gpu)
{
    size_t all = (size_t)driver.device->settings.card.memory_gib << 30;
    return all - MIN(driver.device->gpus[gpu].in_use, all);
}

static CUresult allocate(void *pointer, size_t bytes, enum kind kind)
{
    int gpu;
    uint64_t *address = pointer;
    REQUIRE(address);
    *address = 0;
    TRY(current_gpu(&gpu));
    if (bytes > free_on(gpu))
        return CUDA_ERROR_OUT_OF_MEMORY;
    if (bytes)
        *address =
            new_buffer(driver.device, gpu, kind, bytes, kept_trace())->base;
    return bytes ? CUDA_SUCCESS
                 : by_caller(CUDA_ERROR_INVALID_VALUE, CUDA_SUCCESS);
}

#define ALLOCATES(kind)                        \
    {                                          \
        CALL;                                  \
        TRY(refuse_in_capture());              \
        return allocate(pointer, bytes, kind); \
    }
// clang-format off
DRIVER(cuMemAlloc, CUdeviceptr *pointer, size_t bytes) ALLOCATES(DEVICE)
DRIVER(cuMemAllocHost, void **pointer, size_t bytes) ALLOCATES(PINNED)
DRIVER(cuMemHostAlloc, void **pointer, size_t bytes, UNUSED unsigned flags)
ALLOCATES(PINNED)
DRIVER(cuMemAllocManaged, CUdeviceptr *pointer, size_t bytes,
       UNUSED unsigned flags) ALLOCATES(MANAGED)
    // clang-format on

    // Each row starts at a multiple of 512 bytes.
    DRIVER(cuMemAllocPitch, CUdeviceptr *pointer, size_t *pitch, size_t width,
           size_t height, UNUSED unsigned element)
{
    CALL;
    size_t bytes;
    *pitch = ROUND_UP(width, 512);
    return cuMemAlloc(pointer, __builtin_mul_overflow(*pitch, height, &bytes)
                                   ? SIZE_MAX
                                   : bytes);
}

DRIVER(cuMemGetInfo, size_t *free_bytes, size_t *all_bytes)
{
    CALL;
    int gpu;
    TRY(current_gpu(&gpu));
    *free_bytes = MIN(free_on(gpu), bytes_to_spare(driver.device));
    return cuDeviceTotalMem(all_bytes, gpu);
}

static CUresult find_allocation(uint64_t address, bool pinned,
                                struct buffer **found)
{
    struct buffer *b = *found = buffer_near(driver.device, address);
    if (b && b->gone)
        return misuse(CUDA_ERROR_INVALID_VALUE, NULL,
                      "%s is given %s that is already freed%s\n%s", caller(),
                      name_of(b), history_of(b),
                      b->reset ? "cudaDeviceReset frees everything"
                               : "free each buffer once");
    if (!b || b->base != address || !b->made || b->borrowed ||
        (b->kind == PINNED) != pinned)
        return misuse(CUDA_ERROR_INVALID_VALUE, NULL,
                      "%s is given %s%s%s\nmatch cudaMalloc and "
                      "cudaMallocManaged with cudaFree, "
                      "cudaMallocHost with cudaFreeHost, and malloc with free",
                      caller(),
                      !b                   ? "a host pointer"
                      : b->base == address ? ""
                                           : "the middle of ",
                      b ? name_of(b) : "", b ? history_of(b) : "");
    return CUDA_SUCCESS;
}

static CUresult release(uint64_t address, bool pinned)
{
    struct buffer *b;
    if (!address)
        return CUDA_SUCCESS;
    TRY(refuse_in_capture());
    TRY(find_allocation(address, pinned, &b));
    CUresult result = wait_for_gpu(-1);
    release_buffer(driver.device, b, kept_trace());
    return result;
}

DRIVER(cuMemFree, CUdeviceptr pointer)
{
    CALL;
    return release(pointer, false);
}

DRIVER(cuMemFreeHost, void *pointer)
{
    CALL;
    return release((uintptr_t)pointer, true);
}

CUresult make_allocation(struct command *c, CUdeviceptr *pointer, size_t bytes)
{
    TRY(allocate(pointer, bytes, DEVICE));
    *c = (struct command){bytes ? ALLOCATE : DO_NOTHING,
                          .buffer = buffer_near(driver.device, *pointer)};
    return CUDA_SUCCESS;
}

CUresult make_release(struct command *c, CUdeviceptr pointer)
{
    *c = (struct command){pointer ? RELEASE : DO_NOTHING};
    return pointer ? find_allocation(pointer, false, &c->buffer) : CUDA_SUCCESS;
}

DRIVER(cuMemAllocAsync, CUdeviceptr *pointer, size_t bytes, CUstream stream)
{
    CALL;
    struct command c;
    TRY(make_allocation(&c, pointer, bytes));
    return enqueue(stream, &c);
}

DRIVER(cuMemAllocFromPoolAsync, CUdeviceptr *pointer, size_t bytes,
       UNUSED CUmemoryPool pool, CUstream stream)
{
    CALL;
    return cuMemAllocAsync(pointer, bytes, stream);
}

DRIVER(cuMemFreeAsync, CUdeviceptr pointer, CUstream stream)
{
    CALL;
    struct command c;
    TRY(make_release(&c, pointer));
    return enqueue(stream, &c);
}
