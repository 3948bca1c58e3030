// Tangled from chapters/01-ceilings.nw; edit that file.
// Multiply-adds and nothing else: the arithmetic ceiling.
#pragma once
#include "harness/base.h"

#if defined __AVX512F__
#define VECTOR_BYTES 64
#elif defined __AVX__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

enum arithmetic { FP32, FP64, INT32 };
enum { CHAINS = 12 }; // with a and b, they fit in sixteen vector registers

// Does at least `count`, on all threads, and returns how many it did.
C_LINKAGE double cpu_multiply_adds(enum arithmetic, size_t count, int chains);
// Launches at least `count`, without waiting for them.
C_LINKAGE void gpu_multiply_adds(enum arithmetic, size_t count);
// How many the last launch did. Asking resets the tally.
C_LINKAGE double gpu_multiply_adds_done(void);
