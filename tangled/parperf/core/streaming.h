// Tangled from the chapter conv2d; edit that.
// Vectors of 32-bit integers, and streaming stores.
#pragma once
#include "parperf/peak/peak.h"

#define INLINE static inline __attribute__((always_inline))
enum { LANES = VECTOR_BYTES / 4 };
typedef int32_t vector __attribute__((vector_size(VECTOR_BYTES)));
typedef vector unaligned __attribute__((aligned(4), may_alias));

#ifdef __SSE2__
#include <immintrin.h>
#define finish_streaming() _mm_sfence()
#else
#define finish_streaming()
#endif

INLINE void stream(int32_t *to, vector x)
{
#if VECTOR_BYTES == 64
    _mm512_stream_si512((__m512i *)to, (__m512i)x);
#elif VECTOR_BYTES == 32
    _mm256_stream_si256((__m256i *)to, (__m256i)x);
#elif defined __SSE2__
    _mm_stream_si128((__m128i *)to, (__m128i)x);
#else
    *(unaligned *)to = x;
#endif
}
