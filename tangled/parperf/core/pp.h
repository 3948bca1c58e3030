// Tangled from the chapter parperf; edit that.
// parperf: fast kernels for NVIDIA GPUs and for CPUs.
//
// Matrices are stored by rows. A leading dimension, such as lda, is the number
// of elements from the start of one row to the start of the next. Pointers need
// only the alignment of their elements. A size of zero is no error, and an
// array with no elements may be NULL. An output or working space that shares a
// byte with another array of the call is refused, unless the function says
// otherwise. Two matrices side by side in a wider one share none.
//
// No function prints or exits, and all may be called from several threads at
// once. One that refuses its arguments has written nothing. Those for the CPU
// also work in the child of a fork.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define PP_API extern "C" __attribute__((visibility("default")))
#else
#define PP_API __attribute__((visibility("default")))
#endif

typedef enum {
    PP_OK = 0,
    PP_BAD_ARGUMENT, // a null pointer, a short row, a huge size, an overlap
    PP_NO_MEMORY,    // for working space
    PP_NO_DEVICE,    // no GPU or driver, or the library was built without CUDA
    PP_SMALL_WORK,   // the caller's working space is too small
    PP_UNSUPPORTED,  // this GPU cannot run the kernels that were built
    PP_CUDA_ERROR,   // any other, such as a crash of an earlier kernel
    PP_OVERFLOW,     // some results did not fit their type, and are marked
} pp_status;

// A few words on a status. Never NULL.
PP_API const char *pp_status_text(pp_status status);

// A function that takes a pp_gpu works on the current device, and its arrays
// are in that device's memory. It only enqueues work on the stream, and does
// not wait. NULL stands for the default stream and no working space. A call may
// be captured in a CUDA graph. An error that the caller has not yet fetched
// with cudaGetLastError does not affect it, and is still there afterwards.
//
// A function that needs working space has a companion, NAME_work, which says
// how much. The space may lie at any address and hold anything. Calls that
// may run at the same time cannot share it. If `work` is NULL, the space comes
// from the stream's pool, as by cudaMallocAsync.
typedef struct {
    void *stream; // a cudaStream_t
    void *work;
    size_t work_bytes;
} pp_gpu;
