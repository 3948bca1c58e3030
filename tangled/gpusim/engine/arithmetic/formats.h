// Tangled from the chapter sim-arithmetic; edit that.
// Integers and floats of every width, and how they are rounded.
#pragma once
#include "gpusim/engine/machine.h"

#define OPERATION(name)                                                   \
    uint64_t name(UNUSED const struct instruction *in, UNUSED uint64_t a, \
                  UNUSED uint64_t b, UNUSED uint64_t c, UNUSED uint64_t d)
// Makes an operation for types such as f16x2 out of one for a single part.
#define IN_PARTS(name, part)                                            \
    OPERATION(name)                                                     \
    {                                                                   \
        if (in->type[0]->parts == 1)                                    \
            return part(in, a, b, c, d);                                \
        return (part(in, a, b, c, d) & 0xffff) |                        \
               (part(in, a >> 16, b >> 16, c >> 16, d) & 0xffff) << 16; \
    }
handler each_lane;
OPERATION(float_add);
OPERATION(float_min);
OPERATION(float_max);

static inline int bits_in(const struct type *t) // one part
{
    return 8 * t->bytes / t->parts;
}

// The low bits of a register, as a signed or unsigned number of the type.
static inline uint64_t extend(const struct type *t, uint64_t bits)
{
    int spare = (64 - bits_in(t)) & 63;
    return t->family == 's' ? (uint64_t)((int64_t)(bits << spare) >> spare)
                            : bits << spare >> spare;
}

double widen(const struct type *, uint64_t bits);
uint64_t narrow(const struct type *, double, enum rounding, bool finite);
double flushed(const struct type *, double, bool ftz);
// a b + c, which `narrow` can then round to the type as if it were exact.
double fused(const struct type *, double a, double b, double c, enum rounding);
double directed(char operation, double a, double b, double c, enum rounding);
// Applies an instruction's sat, relu and ftz, and rounds.
uint64_t finish_float(const struct instruction *, const struct type *, double);
