// Tangled from the chapter sim-runtime; edit that.
// What the files of the stand-in runtime share.
#pragma once
#include "gpusim/driver/calls.h"
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

cudaError_t told(int error); // remembers it, if it is one
int gpu_in_use(void);        // and makes sure of its context
CUcontext context_of(int gpu);
int find_function_for(const void *stub, CUfunction *);
const void *stub_of(CUfunction);
int find_symbol(const void *shadow, CUdeviceptr *, size_t *bytes);
void forget_modules(int gpu);
int describe_copy(CUDA_MEMCPY3D *, const struct cudaMemcpy3DParms *);
struct cudaMemcpy3DParms rows(const void *to, size_t to_pitch, const void *from,
                              size_t from_pitch, size_t width, size_t height,
                              enum cudaMemcpyKind);
size_t texel_bytes(CUarray);

// clang-format off
#define API(name, parameters, ...)                        \
    EXPORTED cudaError_t name parameters                  \
    { CALL; gpu_in_use(); return told((__VA_ARGS__)); }
#define WITH_TWIN(suffix, name, parameters, ...)          \
    API(name, parameters, __VA_ARGS__)                    \
    API(name##suffix, parameters, __VA_ARGS__)
#define IN_STREAM(name, ...) WITH_TWIN(_ptsz, name, __VA_ARGS__)
#define IN_DEFAULT_STREAM(name, ...) WITH_TWIN(_ptds, name, __VA_ARGS__)
#define SETS(name, parameters, ...) API(name, parameters, __VA_ARGS__, 0)
// The first error, if either is one. The second is then not evaluated.
#define THEN(first, ...) \
    ({ int so_far = (first); so_far ? so_far : (int)(__VA_ARGS__); })
// clang-format on
