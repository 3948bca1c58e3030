// Tangled from the chapter sim-libraries; edit that.
#include "gpusim/driver/driver.h"

CUresult queue_rows(CUstream stream, const void *rows, bool on_device,
                    size_t pitch, void *packed, size_t width, size_t height,
                    bool inward)
{
    struct command c;
    CUmemorytype theirs =
        on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_UNIFIED;
    CUDA_MEMCPY3D p = {.WidthInBytes = width, .Height = height, .Depth = 1};
    p.srcMemoryType = inward ? theirs : CU_MEMORYTYPE_UNIFIED;
    p.dstMemoryType = inward ? CU_MEMORYTYPE_UNIFIED : theirs;
    p.srcDevice = (uintptr_t)(inward ? rows : packed),
    p.srcPitch = inward ? pitch : width;
    p.dstDevice = (uintptr_t)(inward ? packed : rows),
    p.dstPitch = inward ? width : pitch;
    if (pitch == width) // one long row is quicker
        p.WidthInBytes *= height, p.Height = 1;
    TRY(make_copy(&c, &p));
    return enqueue(stream, &c);
}

bool is_device_pointer(uint64_t address)
{
    const struct buffer *b = buffer_near(driver.device, address);
    return b && !host_can_reach(b);
}

void *expose(uint64_t address, size_t bytes, bool written)
{
    static CUstream own[MOST_GPUS];
    const struct buffer *b = buffer_near(driver.device, address);
    size_t offset = address - b->base;
    bytes = bytes == SIZE_MAX ? b->bytes - MIN(offset, b->bytes) : bytes;
    if (b->gone || offset > b->bytes || bytes > b->bytes - offset)
        stop(FAULTY,
             "%s: %s is given %zu bytes at offset %jd of %s, of %zu bytes%s%s",
             trace_name(kept_trace()), caller(), bytes, (intmax_t)offset,
             name_of(b), b->bytes, b->gone ? ", which has been freed" : "",
             history_of(b));
    if (!own[b->gpu])
        own[b->gpu] = (CUstream)new_stream(driver.device, b->gpu, false);
    queue_rows(own[b->gpu], as_pointer(address), true, bytes, b->data + offset,
               bytes, 1, !written);
    wait_for_stream(own[b->gpu]);
    driver.device->changes_unseen |= written;
    return b->data + offset;
}
