// Tangled from the chapter tsp; edit that.
// Tours of 11 cities, each made from three choices.
#pragma once
#include "tsp/packed.h"

// The list has 4 bits for each of its `count` members.
ANYWHERE uint64_t swapped(uint64_t list, int count, int swaps, uint32_t number)
{
    for (int l = 0; l < swaps; l++) {
        int other = l + (int)(number % (count - l));
        uint64_t differ = (list >> 4 * l ^ list >> 4 * other) & 15;
        list ^= differ << 4 * l ^ differ << 4 * other;
        number /= count - l;
    }
    return list;
}

ANYWHERE uint64_t first_two(uint32_t i)
{
    return swapped(0xa987654321, 10, 2, i);
}

// clang-format off
ANYWHERE uint32_t next_four(uint32_t i) { return swapped(0x76543210, 8, 4, i); }
ANYWHERE uint32_t last_four(uint32_t i) { return swapped(0x3210, 4, 3, i); }
// clang-format on

struct choices {
    uint32_t first, next, last;
};

// The whole part of a 32-bit fraction times n.
ANYWHERE uint32_t pick(uint32_t fraction, uint32_t n)
{
#ifdef __CUDA_ARCH__
    return __umulhi(fraction, n);
#else
    return (uint32_t)((uint64_t)fraction * n >> 32);
#endif
}

ANYWHERE struct choices choices_for(struct series series, uint32_t t)
{
    uint64_t bits = random_at(series.key, t);
    uint32_t high = (uint32_t)(bits >> 32), low = (uint32_t)bits;
    return {pick(high, 90), pick(low, 1680), pick(high * 90, 24)};
}

static inline void tabled_tour(struct choices c, uint32_t *tour)
{
    uint64_t list = first_two(c.first);
    tour[1] = list & 15, tour[2] = list >> 4 & 15;
    for (int l = 0; l < 8; l++) {
        int place = l < 4 ? l : 4 + (last_four(c.last) >> 4 * (l - 4) & 15);
        tour[3 + l] =
            list >> (8 + 4 * (next_four(c.next) >> 4 * place & 15)) & 15;
    }
}
