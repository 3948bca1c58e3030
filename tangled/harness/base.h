// Tangled from chapters/90-harness.nw; edit that file.
// Errors, memory, random numbers and the clock.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
#define LIKE_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))

enum status { RIGHT, WRONG, BAD_INPUT };

// Prints one line and ends the program, with all of its processes.
C_LINKAGE void die(enum status, const char *format, ...) LIKE_PRINTF(2)
    __attribute__((noreturn));
// Memory that starts on a cache line. Never NULL; release it with free.
C_LINKAGE void *allocate(size_t count, size_t each);
// The index'th number of the random sequence that belongs to a seed.
C_LINKAGE uint64_t random_bits(uint64_t seed, uint64_t index);
// Fills x with numbers uniform on [-1, 1).
C_LINKAGE void fill_signed(float *x, size_t count, uint64_t seed);
// Fills x with NaN, which passes no check.
C_LINKAGE void fill_nan(float *x, size_t count);
// Seconds since some fixed moment.
C_LINKAGE double now(void);

static inline size_t tiles_in(size_t length, size_t tile)
{
    return length / tile + (length % tile != 0);
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

ANYWHERE uint64_t scramble(uint64_t z)
{
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

// The key is a scrambled seed.
ANYWHERE uint64_t random_at(uint64_t key, uint64_t index)
{
    return scramble(key + (index + 1) * 0x9e3779b97f4a7c15U);
}
