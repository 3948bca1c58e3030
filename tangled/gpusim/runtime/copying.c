// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

#define TWINS(name, body, ...)                                \
    cudaError_t name(__VA_ARGS__)                             \
    {                                                         \
        cudaStream_t stream = NULL;                           \
        return body;                                          \
    }                                                         \
    cudaError_t name##Async(__VA_ARGS__, cudaStream_t stream) \
    {                                                         \
        return body;                                          \
    }
#define ROWS(start, pitch) ((struct cudaPitchedPtr){(void *)(start), pitch})
#define SIZE(width, height) ((struct cudaExtent){width, height, 1})
#define COPY(to, from, size) copy_box(__func__, to, from, size, kind, stream)
#define FILL(to, size) fill_box(__func__, to, byte, size, stream)
#define KIND enum cudaMemcpyKind kind

static struct cudaPitchedPtr moved(struct cudaPitchedPtr p, struct cudaPos at)
{
    p.ptr = (char *)p.ptr + (at.z * p.ysize + at.y) * p.pitch + at.x;
    return p;
}

// clang-format off
TWINS(cudaMemcpy, COPY(ROWS(to, 0), ROWS(from, 0), SIZE(bytes, 1)),
      void *to, const void *from, size_t bytes, KIND)
TWINS(cudaMemcpy2D,
      COPY(ROWS(to, to_pitch), ROWS(from, from_pitch), SIZE(width, height)),
      void *to, size_t to_pitch, const void *from, size_t from_pitch,
      size_t width, size_t height, KIND)
TWINS(cudaMemcpy3D,
      copy_box(__func__, moved(p->dstPtr, p->dstPos),
               moved(p->srcPtr, p->srcPos), p->extent, p->kind, stream),
      const struct cudaMemcpy3DParms *p)
TWINS(cudaMemset, FILL(ROWS(to, 0), SIZE(bytes, 1)),
      void *to, int byte, size_t bytes)
TWINS(cudaMemset2D, FILL(ROWS(to, pitch), SIZE(width, height)),
      void *to, size_t pitch, int byte, size_t width, size_t height)
TWINS(cudaMemset3D, FILL(to, size),
      struct cudaPitchedPtr to, int byte, struct cudaExtent size)
// clang-format on

static cudaError_t locate(const void *symbol, char **address, size_t *bytes)
{
    CALL;
    const struct buffer *b = find_symbol(symbol);
    if (!b)
        return misuse(cudaErrorInvalidSymbol, NULL,
                      "a host pointer is given where a __device__ "
                      "or __constant__ variable was expected\nname the "
                      "variable itself, with no & and no quotes");
    *address = as_pointer(b->base), *bytes = b->bytes;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol)
{
    return locate(symbol, (char **)address, &(size_t){0});
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    return locate(symbol, &(char *){NULL}, bytes);
}

static cudaError_t with_symbol(const char *name, const void *symbol,
                               size_t offset, const void *other, size_t bytes,
                               KIND, cudaStream_t stream)
{
    char *start = NULL;
    cudaError_t error = locate(symbol, &start, &(size_t){0});
    struct cudaPitchedPtr own = ROWS(as_pointer((uintptr_t)start + offset), 0),
                          its = ROWS(other, 0);
    bool inward = strstr(name, "ToSymbol");
    return error ? error
                 : copy_box(name, inward ? own : its, inward ? its : own,
                            SIZE(bytes, 1), kind, stream);
}

// clang-format off
#define BY_SYMBOL \
    with_symbol(__func__, symbol, offset, other, bytes, kind, stream)
TWINS(cudaMemcpyToSymbol, BY_SYMBOL,
      const void *symbol, const void *other, size_t bytes, size_t offset, KIND)
TWINS(cudaMemcpyFromSymbol, BY_SYMBOL,
      void *other, const void *symbol, size_t bytes, size_t offset, KIND)
// clang-format on
