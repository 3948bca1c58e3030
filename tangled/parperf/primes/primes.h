// Tangled from the chapter primes; edit that.
// A segmented sieve on the 48 spokes of a wheel of 210.
#pragma once
#include "parperf/core/core.h"
#include "parperf/primes/pp_primes.h"

enum { WHEEL = 210, SPOKES = 48, WORDS = 8192 };

struct sieving_prime {
    uint32_t p, v;
};

// How far past term k of spoke r is the next multiple of the prime?
ANYWHERE uint32_t first_hit(struct sieving_prime s, uint32_t r, uint64_t k)
{
    uint32_t past = (uint32_t)((k + (uint64_t)r * s.v) % s.p);
    return past ? s.p - past : 0;
}

struct plan {
    uint64_t limit, segments, add_back;
    uint32_t words;              // in a segment
    uint32_t tiny, small, count; // where each kind of prime ends
    struct sieving_prime *primes;
    uint8_t spokes[SPOKES];
};

// The caller frees the primes, which are NULL if there was no memory.
C_LINKAGE struct plan pp_plan_sieve(uint64_t limit);
// pp_count_primes, with a warp for each prime below `small`. It needs CUDA.
C_LINKAGE pp_status pp_sieve(const pp_gpu *, uint64_t limit, uint32_t small,
                             uint64_t *count);

struct segment {
    uint64_t first; // its first term
    uint32_t r, bits;
};

ANYWHERE struct segment segment_of(const struct plan *plan, uint64_t number)
{
    struct segment s = {number / SPOKES * 32 * plan->words,
                        plan->spokes[number % SPOKES], 32 * plan->words};
    uint64_t terms = (plan->limit + WHEEL - s.r) / WHEEL;
    if (s.first + s.bits > terms)
        s.bits = terms > s.first ? (uint32_t)(terms - s.first) : 0;
    return s;
}

// The bits of word w that are inside the segment and not crossed out.
ANYWHERE uint32_t standing(uint32_t crossed, uint32_t w, uint32_t bits)
{
    return bits - 32 * w < 32 ? ~crossed & ((1U << bits % 32) - 1) : ~crossed;
}
