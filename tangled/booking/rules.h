// Tangled from the chapter booking; edit that.
// Deciding requests, on either processor.
#pragma once
#include "booking/job.h"

ANYWHERE bool book(uint8_t *booked, int capacity, struct wish w)
{
    for (int leg = w.first; leg < w.first + w.legs; leg++)
        if (booked[leg] + w.seats > capacity)
            return false;
    for (int leg = w.first; leg < w.first + w.legs; leg++)
        booked[leg] += w.seats;
    return true;
}

ANYWHERE unsigned long long total_of(struct wish w)
{
    return 1ULL << 32 | (unsigned)(w.seats * w.legs);
}

ANYWHERE uint64_t ticket_for(struct wish w, uint64_t position)
{
    return position << 32 | (unsigned)(w.first | w.legs << 8 | w.seats << 16);
}

ANYWHERE struct wish wish_on(uint64_t t)
{
    struct wish w = {(uint8_t)t, (uint8_t)(t >> 8), (uint8_t)(t >> 16)};
    return w;
}

ANYWHERE uint32_t position_on(uint64_t ticket)
{
    return (uint32_t)(ticket >> 32);
}

ANYWHERE void decide_group(uint8_t *granted, int capacity,
                           const uint64_t *tickets, size_t begin, size_t end)
{
    uint64_t left[7], after[7];
    for (int b = 0; b < 7; b++)
        left[b] = capacity >> b & 1 ? ~0ULL : 0;
    for (size_t t = begin; t < end; t++) {
        struct wish w = wish_on(tickets[t]);
        uint64_t journey = ((1ULL << w.legs) - 1) << w.first, borrow = 0;
        for (int b = 0; b < 7; b++) {
            uint64_t take = w.seats >> b & 1 ? journey : 0;
            after[b] = left[b] ^ take ^ borrow;
            borrow = (~left[b] & (take | borrow)) | (take & borrow);
        }
        for (int b = 0; b < 7; b++)
            left[b] = borrow ? left[b] : after[b];
        granted[position_on(tickets[t])] = !borrow;
    }
}

// The tickets of `count` groups. Sets where each ends; `ends` has one spare.
C_LINKAGE uint64_t *sort_some(struct view, size_t low, size_t count,
                              uint32_t *ends);
