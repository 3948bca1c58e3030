// Tangled from the chapter sim-ptx; edit that.
// Arrays of 32 words, and masks that choose among them.
#pragma once
#include "gpusim/base/base.h"
#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef uint32_t lanes;
#define ALL_LANES 0xffffffffU
#define FIRST_LANE(mask) ((unsigned)__builtin_ctz(mask))
#define LAST_LANE(mask) (31U - (unsigned)__builtin_clz(mask))
#define VECTOR _Alignas(64)

// NOLINTBEGIN(bugprone-macro-parentheses): these declare l
#define EACH_LANE(l, mask)           \
    for (lanes l##_left = (mask), l; \
         l##_left && (l = FIRST_LANE(l##_left), 1); l##_left &= l##_left - 1)
// For a body with no branch, in which no lane needs the result of another.
#define ALL_32(l) \
    _Pragma("GCC ivdep") _Pragma("GCC unroll 8") for (int l = 0; l < 32; l++)
// The lanes for which a condition holds.
#define WHERE(l, condition)                    \
    ({                                         \
        VECTOR int32_t truths[32];             \
        ALL_32 (l)                             \
            truths[l] = -(int32_t)(condition); \
        negative_lanes(truths);                \
    })
// NOLINTEND(bugprone-macro-parentheses)

INLINED lanes first_lanes(unsigned count) // up to 32
{
    return (lanes)((1ULL << count) - 1);
}

INLINED lanes negative_lanes(const int32_t *x)
{
    lanes mask = 0;
#if defined __AVX512DQ__
    mask = _mm512_kunpackw(_mm512_movepi32_mask(_mm512_loadu_si512(x + 16)),
                           _mm512_movepi32_mask(_mm512_loadu_si512(x)));
#elif defined __AVX2__
    for (int l = 0; l < 32; l += 8)
        mask |= (lanes)_mm256_movemask_ps(_mm256_loadu_ps((float *)x + l)) << l;
#else
    for (int l = 0; l < 32; l++)
        mask |= (lanes)(x[l] < 0) << l;
#endif
    return mask;
}

INLINED lanes lanes_above(const uint32_t *x, uint32_t limit)
{
#ifdef __AVX512DQ__
    __m512i all = _mm512_set1_epi32((int)limit);
    return _mm512_kunpackw(
        _mm512_cmpgt_epu32_mask(_mm512_loadu_si512(x + 16), all),
        _mm512_cmpgt_epu32_mask(_mm512_loadu_si512(x), all));
#else
    return WHERE(l, x[l] > limit);
#endif
}

INLINED lanes lanes_with_bits(const uint32_t *x, uint32_t bits)
{
#ifdef __AVX512DQ__
    __m512i all = _mm512_set1_epi32((int)bits);
    return _mm512_kunpackw(
        _mm512_test_epi32_mask(_mm512_loadu_si512(x + 16), all),
        _mm512_test_epi32_mask(_mm512_loadu_si512(x), all));
#else
    return WHERE(l, (x[l] & bits) != 0);
#endif
}

INLINED void move_words(void *to, const void *from, lanes mask)
{
    char *a = to;
    const char *b = from;
#ifdef __AVX512DQ__
    for (int half = 0; half < 2; half++, mask >>= 16, a += 64, b += 64)
        if ((uint16_t)mask == 0xffff)
            _mm512_storeu_si512(a, _mm512_loadu_si512(b));
        else if ((uint16_t)mask)
            _mm512_mask_storeu_epi32(a, mask,
                                     _mm512_maskz_loadu_epi32(mask, b));
#else
    for (int part = 0; part < 4; part++, mask >>= 8, a += 32, b += 32)
        if ((uint8_t)mask == 0xff)
            memcpy(a, b, 32);
        else
            EACH_LANE (l, (uint8_t)mask)
                memcpy(a + 4L * l, b + 4L * l, 4);
#endif
}

INLINED void fill_words(uint32_t *to, uint32_t value, lanes mask)
{
    VECTOR uint32_t all[32];
    ALL_32 (l)
        all[l] = value;
    move_words(to, all, mask);
}

// Each lane takes the word of the lane that `from` names.
INLINED void pick_words(uint32_t *restrict to, const uint32_t *words,
                        const uint32_t *from)
{
#ifdef __AVX512DQ__
    __m512i low = _mm512_loadu_si512(words),
            high = _mm512_loadu_si512(words + 16);
    for (int l = 0; l < 32; l += 16)
        _mm512_storeu_si512(
            to + l,
            _mm512_permutex2var_epi32(low, _mm512_loadu_si512(from + l), high));
#else
    for (int l = 0; l < 32; l++)
        to[l] = words[from[l] % 32];
#endif
}

// Each takes the word of the lane before it, and the first keeps its own.
INLINED void previous_words(uint32_t *restrict to, const uint32_t *words)
{
#ifdef __AVX512DQ__
    VECTOR uint32_t from[32];
    ALL_32 (l)
        from[l] = l ? l - 1 : 0;
    pick_words(to, words, from);
#else
    to[0] = words[0];
    memcpy(to + 1, words, 31 * sizeof *words);
#endif
}
