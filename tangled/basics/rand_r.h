// Tangled from the chapter basics; edit that.
// The numbers that glibc's rand_r draws.
#pragma once
#include <stdint.h>

static inline uint32_t draw(uint32_t *state)
{
    uint32_t r = 0;
    for (int step = 0; step < 3; step++) {
        *state = 1103515245U * *state + 12345;
        r = r << 10 | (*state >> 16 & (step ? 1023 : 2047));
    }
    return r;
}

static inline float draw_fraction(uint32_t *state)
{
    return (float)draw(state) * 0x1p-31F;
}
