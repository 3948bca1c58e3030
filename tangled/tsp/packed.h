// Tangled from the chapter tsp; edit that.
// Tours of up to 16 cities, each made from one 64-bit number.
#pragma once
#include "tsp/job.h"

ANYWHERE float packed_tour(uint64_t fraction, int n, const float *table,
                           int spacing, uint32_t *tour)
{
    uint64_t unplaced = 0xfedcba987654321;
    uint32_t here = 0;
    float length = 0;
    for (uint32_t left = n - 1; left > 0; left--) {
        // multiply the fraction by left; the whole part is choice
        uint64_t low = (fraction & 0xffffffff) * left;
        uint64_t high = (fraction >> 32) * left + (low >> 32);
        uint32_t choice = (uint32_t)(high >> 32);
        fraction = high << 32 | (low & 0xffffffff);
        // take that city from the list, and move the first into its place
        uint32_t shift = 4 * choice, few = (uint32_t)unplaced, city;
        if (left > 8) {
            city = unplaced >> shift & 15;
            unplaced = (unplaced ^ (uint64_t)(city ^ (few & 15)) << shift) >> 4;
        } else {
            city = few >> shift & 15;
            unplaced = (few ^ (city ^ (few & 15)) << shift) >> 4;
        }
        length += table[(size_t)((here * n + city) * spacing)];
        here = city;
        if (tour)
            tour[n - left] = city;
    }
    return length + table[(size_t)(here * n * spacing)];
}

struct series {
    uint32_t count;
    uint64_t key, interval; // an interval of zero means at random
};

ANYWHERE uint64_t fraction_of(struct series s, uint32_t t)
{
    return s.interval ? t * s.interval + s.interval / 2 : random_at(s.key, t);
}

C_LINKAGE struct series at_random(const struct job *);
C_LINKAGE struct series every_tour(const struct job *);
// Makes the job's answer from the least key.
C_LINKAGE void take_key(struct job *, struct series, uint64_t key);
