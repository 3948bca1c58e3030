// Tangled from the chapter parperf; edit that.
// What all of the library's own files share.
#pragma once
#include "parperf/core/pp.h"

#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE
#endif
#ifdef __CUDACC__
#define ANYWHERE static inline __host__ __device__ // for both processors
#else
#define ANYWHERE static inline
#endif

static inline size_t tiles_in(size_t length, size_t tile)
{
    return length / tile + (length % tile != 0);
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline bool pp_is_matrix(const void *x, size_t each, size_t rows,
                                size_t columns, size_t pitch)
{
    if (rows == 0 || columns == 0)
        return true;
    return x && (uintptr_t)x % each == 0 && pitch >= columns &&
           pitch <= PTRDIFF_MAX / each / rows;
}

static inline bool pp_is_array(const void *x, size_t each, size_t count)
{
    return pp_is_matrix(x, each, 1, count, count);
}

struct pp_span {
    uintptr_t start;
    size_t rows, width, pitch; // the last two in bytes
};

static inline struct pp_span pp_matrix(const void *x, size_t each, size_t rows,
                                       size_t columns, size_t pitch)
{
    struct pp_span s = {(uintptr_t)x, x && columns ? rows : 0, each * columns,
                        each * pitch};
    return s;
}

static inline struct pp_span pp_array(const void *x, size_t each, size_t count)
{
    return pp_matrix(x, each, 1, count, count);
}

// As much of the caller's working space as the call may use.
static inline struct pp_span pp_space(const pp_gpu *gpu, size_t needed)
{
    return pp_array(gpu ? gpu->work : NULL, 1,
                    gpu ? smaller(gpu->work_bytes, needed) : 0);
}

// Whether the first `written` spans are clear of each other and of the rest.
C_LINKAGE bool pp_apart(size_t written, size_t count, const struct pp_span *);
#define PP_APART(written, ...)                                                 \
    pp_apart(written,                                                          \
             sizeof((struct pp_span[]){__VA_ARGS__}) / sizeof(struct pp_span), \
             (struct pp_span[]){__VA_ARGS__})

enum { PP_WORK_ALIGNMENT = 256 };

static inline size_t pp_with_slack(size_t bytes)
{
    return bytes ? bytes + PP_WORK_ALIGNMENT : 0;
}

#if HAVE_cuda
#define PP_WITH_CUDA(call) (call)
#else
#define PP_WITH_CUDA(call) ((void)sizeof(call), PP_NO_DEVICE)
#endif
