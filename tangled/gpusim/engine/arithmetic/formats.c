// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/arithmetic/formats.h"
#include <fenv.h>
#include <math.h>

union real {
    uint64_t bits;
    double value;
};

static double power_of_two(int n)
{
    return (union real){(uint64_t)(n + 1023) << 52}.value;
}

static int bias(const struct type *t)
{
    return (1 << (t->exponent - 1)) - 1;
}

static uint64_t first_not_finite(const struct type *t)
{
    return t->exponent == 4 ? 0x7f : ((1ULL << t->exponent) - 1) << t->fraction;
}

double widen(const struct type *t, uint64_t bits)
{
    if (t->bytes == 8)
        return (union real){bits}.value;
    int length = t->exponent + t->fraction;
    bits >>= bits_in(t) - 1 - length;
    uint64_t size = bits & ((1ULL << length) - 1), unit = 1ULL << t->fraction;
    int field = (int)(size >> t->fraction);
    double x = (double)(size % unit + (field ? unit : 0)) *
               power_of_two(MAX(field, 1) - bias(t) - t->fraction);
    if (size >= first_not_finite(t))
        x = size == first_not_finite(t) && t->exponent > 4 ? INFINITY : NAN;
    return bits >> length & 1 ? -x : x;
}

uint64_t narrow(const struct type *t, double x, enum rounding rounding,
                bool finite)
{
    if (t->bytes == 8)
        return (union real){.value = x}.bits;
    int length = t->exponent + t->fraction, padding = bits_in(t) - 1 - length;
    if (isnan(x))
        return ((1ULL << length) - 1) << padding;
    bool negative = signbit(x),
         inward = rounding == TO_ZERO || rounding == (negative ? UP : DOWN);
    int exponent = (int)((union real){.value = x}.bits >> 52 & 0x7ff) - 1023;
    exponent = MAX(exponent, 1 - bias(t));
    uint64_t size = first_not_finite(t);
    if (exponent <= bias(t) + 1) {
        double scaled = fabs(x) * power_of_two(t->fraction - exponent);
        double whole = rounding == NEAREST ? rint(scaled)
                       : rounding == AWAY  ? round(scaled)
                       : inward            ? floor(scaled)
                                           : ceil(scaled);
        size = ((uint64_t)(exponent + bias(t) - 1) << t->fraction) +
               (uint64_t)whole;
    }
    if (size >= first_not_finite(t))
        size = first_not_finite(t) - (finite || (inward && !isinf(x)));
    return ((uint64_t)negative << length | size) << padding;
}

double flushed(const struct type *t, double x, bool ftz)
{
    return ftz && fabs(x) < power_of_two(1 - bias(t)) ? copysign(0, x) : x;
}

uint64_t finish_float(const struct instruction *in, const struct type *t,
                      double x)
{
    bool finite = in->sat && has(in, "satfinite");
    if (in->sat && !finite)
        x = x > 0 ? MIN(x, 1) : 0;
    if (in->relu && x <= 0)
        x = 0;
    enum rounding rounding = in->whole ? NEAREST : in->rounding;
    if (in->ftz && t->bytes < 8 && fabs(x) < power_of_two(1 - bias(t))) {
        double raised =
            widen(t, narrow(t, 2 * x, rounding, false)); // at full precision
        x = flushed(t, raised / 2, true);
    }
    return narrow(t, x, rounding, finite);
}

double directed(char operation, double a, double b, double c,
                enum rounding rounding)
{
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD,
                                FE_UPWARD, FE_TONEAREST};
    volatile double x = a, y = b, z = c, result;
    if (rounding != NEAREST)
        fesetround(modes[rounding]);
    result = operation == '/'   ? x / y
             : operation == 'r' ? sqrt(x)
             : operation == '*' ? x * y
                                : fma(x, y, z);
    if (rounding != NEAREST)
        fesetround(FE_TONEAREST);
    return result;
}

double fused(const struct type *t, double a, double b, double c,
             enum rounding rounding)
{
    if (t->bytes == 8)
        return directed('+', a, b, c, rounding);
    double product = a * b;
    union real sum = {.value = product + c};
    double from_c = sum.value - product;
    double lost = (product - (sum.value - from_c)) + (c - from_c);
    if (sum.value == 0 && rounding == DOWN)
        return -(-product - c);
    if (isfinite(sum.value) && lost != 0 && sum.bits % 2 == 0)
        sum.bits += (lost > 0) == (sum.value > 0) ? 1 : -1;
    return sum.value;
}

void each_lane(struct warp *w, const struct instruction *in, lanes mask)
{
    const struct operand *o = in->op;
    EACH_LANE (l, mask)
        put(w, o, l,
            in->opcode->each(in, get(w, o + 1, l), get(w, o + 2, l),
                             get(w, o + 3, l), get(w, o + 4, l)));
}
