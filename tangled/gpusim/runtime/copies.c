// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

int describe_copy(CUDA_MEMCPY3D *to, const struct cudaMemcpy3DParms *p)
{
    CUarray source = (CUarray)p->srcArray, target = (CUarray)p->dstArray;
    size_t unit = source || target ? texel_bytes(source ? source : target) : 1;
    bool within = p->kind == cudaMemcpyDeviceToDevice;
#define END(end, array, on_device)                                     \
    .end##XInBytes = p->end##Pos.x * ((array) ? unit : 1),             \
    .end##Y = p->end##Pos.y, .end##Z = p->end##Pos.z,                  \
    .end##Device = (uintptr_t)p->end##Ptr.ptr, .end##Array = (array),  \
    .end##Pitch = p->end##Ptr.pitch, .end##Height = p->end##Ptr.ysize, \
    .end##MemoryType = (array)       ? CU_MEMORYTYPE_ARRAY             \
                       : (on_device) ? CU_MEMORYTYPE_DEVICE            \
                                     : CU_MEMORYTYPE_UNIFIED
    *to = (CUDA_MEMCPY3D){
        END(src, source, within || p->kind == cudaMemcpyDeviceToHost),
        END(dst, target, within || p->kind == cudaMemcpyHostToDevice),
        .WidthInBytes = p->extent.width * unit, .Height = p->extent.height,
        .Depth = p->extent.depth};
    return (unsigned)p->kind > cudaMemcpyDefault
               ? cudaErrorInvalidMemcpyDirection
               : cudaSuccess;
}

struct cudaMemcpy3DParms rows(const void *to, size_t to_pitch, const void *from,
                              size_t from_pitch, size_t width, size_t height,
                              enum cudaMemcpyKind kind)
{
    return (struct cudaMemcpy3DParms){.srcPtr = {(void *)from, from_pitch},
                                      .dstPtr = {(void *)to, to_pitch},
                                      .extent = {width, height, 1},
                                      .kind = kind};
}

// With no stream, it is the form that has no Async in its name.
static int copy(struct cudaMemcpy3DParms p, const cudaStream_t *stream)
{
    CUDA_MEMCPY3D q;
    return THEN(describe_copy(&q, &p),
                stream ? cuMemcpy3DAsync(&q, *stream) : cuMemcpy3D(&q));
}

static int fill(struct cudaPitchedPtr to, int byte, struct cudaExtent size,
                const cudaStream_t *stream)
{
    int error = cudaSuccess;
    for (size_t z = 0; !error && z < size.depth; z++) {
        CUdeviceptr slice = (uintptr_t)to.ptr + z * to.ysize * to.pitch;
        error = stream ? cuMemsetD2D8Async(slice, to.pitch, byte, size.width,
                                           size.height, *stream)
                       : cuMemsetD2D8(slice, to.pitch, byte, size.width,
                                      size.height);
    }
    return error;
}

static int with_symbol(const void *symbol, size_t offset,
                       struct cudaMemcpy3DParms p, bool inward,
                       const cudaStream_t *stream)
{
    CUdeviceptr start = 0;
    return THEN(find_symbol(symbol, &start, NULL),
                (inward ? &p.dstPtr : &p.srcPtr)->ptr =
                    as_pointer(start + offset),
                copy(p, stream));
}

// The width and x are in bytes. One long row stands for as many as it fills.
static int with_array(cudaArray_const_t array, size_t x, size_t y,
                      struct cudaMemcpy3DParms p, bool inward,
                      const cudaStream_t *stream)
{
    CUDA_ARRAY3D_DESCRIPTOR shape;
    if (cuArray3DGetDescriptor(&shape, (CUarray)array) != CUDA_SUCCESS)
        return cudaErrorInvalidResourceHandle;
    size_t unit = texel_bytes((CUarray)array);
    *(inward ? &p.dstArray : &p.srcArray) = (cudaArray_t)array;
    *(inward ? &p.dstPos : &p.srcPos) = (struct cudaPos){x / unit, y};
    p.extent.width /= unit;
    return copy(p, stream);
}

// clang-format off
#define TWINS(name, function, arguments, ...)                          \
    IN_DEFAULT_STREAM(name, (__VA_ARGS__),                             \
                      function(OPEN arguments, NULL))                  \
    IN_STREAM(name##Async, (__VA_ARGS__, cudaStream_t stream),         \
              function(OPEN arguments, &stream))
#define OPEN(...) __VA_ARGS__
#define KIND enum cudaMemcpyKind kind
#define PLANE(pitch, width, height) \
    (struct cudaPitchedPtr){to, pitch}, byte, \
    (struct cudaExtent){width, height, 1}

TWINS(cudaMemcpy, copy, (rows(to, 0, from, 0, n, 1, kind)),
      void *to, const void *from, size_t n, KIND)
TWINS(cudaMemcpy2D, copy,
      (rows(to, to_pitch, from, from_pitch, width, height, kind)),
      void *to, size_t to_pitch, const void *from, size_t from_pitch,
      size_t width, size_t height, KIND)
TWINS(cudaMemcpy3D, copy, (*p), const struct cudaMemcpy3DParms *p)
TWINS(cudaMemset, fill, (PLANE(0, n, 1)), void *to, int byte, size_t n)
TWINS(cudaMemset2D, fill, (PLANE(pitch, width, height)),
      void *to, size_t pitch, int byte, size_t width, size_t height)
TWINS(cudaMemset3D, fill, (to, byte, size),
      struct cudaPitchedPtr to, int byte, struct cudaExtent size)
TWINS(cudaMemcpyToSymbol, with_symbol,
      (symbol, offset, rows(NULL, 0, from, 0, n, 1, kind), true),
      const void *symbol, const void *from, size_t n, size_t offset, KIND)
TWINS(cudaMemcpyFromSymbol, with_symbol,
      (symbol, offset, rows(to, 0, NULL, 0, n, 1, kind), false),
      void *to, const void *symbol, size_t n, size_t offset, KIND)
TWINS(cudaMemcpyToArray, with_array,
      (a, x, y, rows(NULL, 0, from, 0, n, 1, kind), true),
      cudaArray_t a, size_t x, size_t y, const void *from, size_t n, KIND)
TWINS(cudaMemcpyFromArray, with_array,
      (a, x, y, rows(to, 0, NULL, 0, n, 1, kind), false),
      void *to, cudaArray_const_t a, size_t x, size_t y, size_t n, KIND)
TWINS(cudaMemcpy2DToArray, with_array,
      (a, x, y, rows(NULL, 0, from, pitch, width, height, kind), true),
      cudaArray_t a, size_t x, size_t y, const void *from, size_t pitch,
      size_t width, size_t height, KIND)
TWINS(cudaMemcpy2DFromArray, with_array,
      (a, x, y, rows(to, pitch, NULL, 0, width, height, kind), false),
      void *to, size_t pitch, cudaArray_const_t a, size_t x, size_t y,
      size_t width, size_t height, KIND)

#define PEERS void *to, int its, const void *from, int other, size_t n
#define ENDS \
    (uintptr_t)to, context_of(its), (uintptr_t)from, context_of(other), n
API(cudaMemcpyPeer, (PEERS), cuMemcpyPeer(ENDS))
API(cudaMemcpyPeerAsync, (PEERS, cudaStream_t s), cuMemcpyPeerAsync(ENDS, s))
// clang-format on
