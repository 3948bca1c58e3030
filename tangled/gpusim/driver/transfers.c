// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

static CUresult check_end(const struct transfer *t, struct end *e,
                          bool on_device, const char *which)
{
    struct buffer *b = e->buffer = buffer_near(driver.device, e->address);
    size_t span =
        row_at(t, e, t->height * t->depth - 1) - e->address + t->width;
    uint64_t offset = b ? e->address - b->base : 0;
    if (t->height * t->depth > 1 && t->width > e->pitch)
        return misuse(by_caller(CUDA_ERROR_INVALID_VALUE, 12),
                      NULL, // cudaErrorInvalidPitchValue
                      "the rows of %s are %zu bytes long, and run outside its "
                      "%s's pitch of "
                      "%zu\nboth are in bytes",
                      caller(), t->width, which, e->pitch);
    if (!e->address || (!b && on_device))
        return misuse(
            CUDA_ERROR_INVALID_VALUE, NULL, "the %s of %s is %s\n%s", which,
            caller(),
            e->address ? "a host pointer, where a device pointer was expected"
                       : "a null pointer",
            t->pattern_bytes || !e->address
                ? "give it memory from cudaMalloc"
                : "the destination comes first, then the source; check the "
                  "direction too");
    if (b && b->gone)
        return misuse(CUDA_ERROR_INVALID_VALUE, NULL,
                      "the %s of %s is %s that has been freed%s\nfree a buffer "
                      "only after its last use",
                      which, caller(), name_of(b), history_of(b));
    if (b && (offset > b->bytes || span > b->bytes - offset))
        return misuse(CUDA_ERROR_INVALID_VALUE, NULL,
                      "%s of %zu bytes at offset %jd runs outside its %s, %s "
                      "of %zu bytes%s\ngive "
                      "the allocation and the copy the same size, in bytes",
                      caller(), span, (intmax_t)offset, which, name_of(b),
                      b->bytes, history_of(b));
    return CUDA_SUCCESS;
}

struct side {
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    CUarray array;
    size_t pitch, rows, x, y, z;
};

static CUresult place_end(const struct transfer *t, struct end *e,
                          struct side s, const char *which)
{
    *e = (struct end){s.type == CU_MEMORYTYPE_HOST ? (uintptr_t)s.host
                                                   : s.device,
                      s.pitch, s.rows};
    if (s.type == CU_MEMORYTYPE_ARRAY) {
        REQUIRE(s.array);
        *e = (struct end){s.array->buffer->base, s.array->pitch,
                          MAX(s.array->shape.Height, 1)};
    }
    e->address += e->address ? (s.z * e->rows + s.y) * e->pitch + s.x : 0;
    return check_end(t, e, s.type == CU_MEMORYTYPE_DEVICE, which);
}

#define SIDE(p, end)                                            \
    (struct side)                                               \
    {                                                           \
        (p)->end##MemoryType, (p)->end##Host, (p)->end##Device, \
            (p)->end##Array, (p)->end##Pitch, (p)->end##Height, \
            (p)->end##XInBytes, (p)->end##Y, (p)->end##Z        \
    }

CUresult make_copy(struct command *c, const CUDA_MEMCPY3D *p)
{
    struct transfer *t = &c->transfer;
    *c = (struct command){
        DO_NOTHING,
        .transfer = {.width = p->WidthInBytes, p->Height, p->Depth}};
    TRY(current_gpu(&(int){0}));
    if (!t->width || !t->height || !t->depth)
        return CUDA_SUCCESS;
    c->action = TRANSFER;
    TRY(place_end(t, &t->to, SIDE(p, dst), "destination"));
    return place_end(t, &t->from, SIDE(p, src), "source");
}

CUresult make_fill(struct command *c, const CUDA_MEMSET_NODE_PARAMS *p)
{
    *c = (struct command){p->width && p->height ? TRANSFER : DO_NOTHING,
                          .transfer = {{p->dst, p->pitch},
                                       .width = p->width * p->elementSize,
                                       p->height,
                                       1,
                                       (int)p->elementSize,
                                       p->value}};
    TRY(current_gpu(&(int){0}));
    REQUIRE(p->elementSize && 4 % p->elementSize == 0 &&
            p->dst % p->elementSize == 0);
    return c->action == TRANSFER
               ? check_end(&c->transfer, &c->transfer.to, true, "destination")
               : CUDA_SUCCESS;
}

static void stage_source(struct command *c)
{
    const struct transfer *t = &c->transfer;
    c->bytes = zeroed(c->byte_count = t->width * t->height * t->depth, 1);
    for (size_t row = 0; row < t->height * t->depth; row++)
        memcpy(c->bytes + row * t->width, as_pointer(row_at(t, &t->from, row)),
               t->width);
}

static CUresult send(struct command *c, CUstream stream, bool asynchronous)
{
    const struct buffer *a = c->transfer.from.buffer,
                        *b = c->transfer.to.buffer;
    struct stream *s;
    TRY(find_stream(stream, &s));
    if (c->action == DO_NOTHING)
        return CUDA_SUCCESS;
    if (s->capture && asynchronous)
        return enqueue(stream, c);
    bool from_ordinary = !a && !c->transfer.pattern_bytes;
    if (from_ordinary && !asynchronous)
        TRY(wait_for_stream(stream));
    if (from_ordinary && driver.device->queue)
        stage_source(c);
    CUresult result = enqueue(stream, c);
    free(c->bytes);
    bool waits = !b || (!asynchronous &&
                        (host_can_reach(b) || (a && host_can_reach(a))));
    return result || !waits ? result : wait_for_stream(stream);
}

static CUresult copy(const CUDA_MEMCPY3D *p, CUstream stream, bool asynchronous)
{
    struct command c;
    TRY(make_copy(&c, p));
    return send(&c, stream, asynchronous);
}

static CUresult fill(const CUDA_MEMSET_NODE_PARAMS *p, CUstream stream,
                     bool asynchronous)
{
    struct command c;
    TRY(make_fill(&c, p));
    return send(&c, stream, asynchronous);
}

// clang-format off
#define TWINS(name, twin, function, argument, ...)                       \
    DRIVER_AS(#name, name, __VA_ARGS__)                                  \
    { CALL; return function(argument, NULL, false); }                    \
    DRIVER_AS(#twin, twin, __VA_ARGS__, CUstream stream)                 \
    { CALL; return function(argument, stream, true); }
#define LINE(to_type, to_field, from_type, from_field)                   \
    (&(CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_##from_type,        \
                      .src##from_field = from, .dst##to_field = to,      \
                      .dstMemoryType = CU_MEMORYTYPE_##to_type,          \
                      .WidthInBytes = bytes, .Height = 1, .Depth = 1})
#define END(p, end)                                                      \
    .end##XInBytes = (p)->end##XInBytes, .end##Y = (p)->end##Y,          \
    .end##MemoryType = (p)->end##MemoryType, .end##Host = (p)->end##Host, \
    .end##Device = (p)->end##Device, .end##Array = (p)->end##Array,      \
    .end##Pitch = (p)->end##Pitch
#define PLANE (&(CUDA_MEMCPY3D){END(p, src), END(p, dst), \
    .WidthInBytes = p->WidthInBytes, .Height = p->Height, .Depth = 1})
#define ROWS(pitch, width, height) (&(CUDA_MEMSET_NODE_PARAMS){ \
    to, pitch, value, sizeof value, width, height})
#define FILLS(bits, T)                                                   \
    TWINS(cuMemsetD##bits, cuMemsetD##bits##Async, fill, ROWS(0, n, 1),  \
          CUdeviceptr to, T value, size_t n)                             \
    TWINS(cuMemsetD2D##bits, cuMemsetD2D##bits##Async, fill,             \
          ROWS(pitch, width, height), CUdeviceptr to, size_t pitch,      \
          T value, size_t width, size_t height)

TWINS(cuMemcpy3D, cuMemcpy3DAsync, copy, p, const CUDA_MEMCPY3D *p)
TWINS(cuMemcpy2D, cuMemcpy2DAsync, copy, PLANE, const CUDA_MEMCPY2D *p)
TWINS(cuMemcpy, cuMemcpyAsync, copy, LINE(UNIFIED, Device, UNIFIED, Device),
      CUdeviceptr to, CUdeviceptr from, size_t bytes)
TWINS(cuMemcpyHtoD, cuMemcpyHtoDAsync, copy, LINE(DEVICE, Device, HOST, Host),
      CUdeviceptr to, const void *from, size_t bytes)
TWINS(cuMemcpyDtoH, cuMemcpyDtoHAsync, copy, LINE(HOST, Host, DEVICE, Device),
      void *to, CUdeviceptr from, size_t bytes)
TWINS(cuMemcpyDtoD, cuMemcpyDtoDAsync, copy,
      LINE(DEVICE, Device, DEVICE, Device),
      CUdeviceptr to, CUdeviceptr from, size_t bytes)
FILLS(8, unsigned char) FILLS(16, unsigned short) FILLS(32, unsigned)
    // clang-format on

    DRIVER(cuMemcpyPeerAsync, CUdeviceptr to, UNUSED CUcontext its,
           CUdeviceptr from, UNUSED CUcontext other, size_t bytes,
           CUstream stream)
{
    CALL;
    return cuMemcpyDtoDAsync(to, from, bytes, stream);
}

DRIVER(cuMemcpyPeer, CUdeviceptr to, UNUSED CUcontext its, CUdeviceptr from,
       UNUSED CUcontext other, size_t bytes)
{
    CALL;
    TRY(wait_for_gpu(-1));
    TRY(cuMemcpyDtoD(to, from, bytes));
    return wait_for_stream(NULL);
}
