// Tangled from the chapter ceilings; edit that.
// Multiply-adds and nothing else: the arithmetic ceiling.
#pragma once
#include "parperf/core/core.h"

#if defined __AVX512F__
#define VECTOR_BYTES 64
#elif defined __AVX__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

enum arithmetic { FP32, FP64, INT32 };
enum { CHAINS = 12 }; // with a and b, they fit in sixteen vector registers
enum { TALLIES = 1 << 20 }; // more threads than a GPU holds

// Does at least `count`, on all threads, and returns how many it did.
C_LINKAGE double pp_cpu_multiply_adds(enum arithmetic, size_t count,
                                      int chains);
// Launches at least `count` in the default stream, and does not wait.
C_LINKAGE pp_status pp_gpu_multiply_adds(enum arithmetic, size_t count);
// The same, but only with CUDA. Each thread that is launched writes how many
// it did in `tally`, which is NULL or has room for TALLIES, on the GPU.
C_LINKAGE pp_status pp_tally_multiply_adds(enum arithmetic, size_t count,
                                           unsigned *tally);
