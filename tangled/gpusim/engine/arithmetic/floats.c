// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/arithmetic/formats.h"
#include <math.h>

#define T (in->type[0])
#define VALUE(x) flushed(T, widen(T, x), in->ftz)
#define RESULT(x) finish_float(in, T, x)

static double plain(const struct instruction *in, char operation, double a,
                    double b)
{
    return directed(operation, a, b, 0, T->bytes == 8 ? in->rounding : NEAREST);
}

// clang-format off
#define FUSED(a, b, c) RESULT(fused(T, a, b, c, in->rounding))
static OPERATION(add_1) { return FUSED(VALUE(a), 1, VALUE(b)); }
static OPERATION(sub_1) { return FUSED(VALUE(b), -1, VALUE(a)); }
static OPERATION(fma_1) { return FUSED(VALUE(a), VALUE(b), VALUE(c)); }
static OPERATION(mul_1) { return RESULT(plain(in, '*', VALUE(a), VALUE(b))); }
static OPERATION(root) { return RESULT(plain(in, 'r', VALUE(a), 0)); }
static OPERATION(inverse) { return RESULT(plain(in, '/', 1, VALUE(a))); }
// clang-format on

static OPERATION(sign_1)
{
    uint64_t sign = 1ULL << (bits_in(T) - 1);
    a = in->ftz && VALUE(a) == 0 ? a & sign : a;
    return *in->text == 'n'   ? a ^ sign
           : *in->text == 'a' ? a & ~sign
                              : (a & sign) | (b & ~sign);
}

static uint64_t extreme(const struct instruction *in, uint64_t a, uint64_t b,
                        bool most)
{
    double x = VALUE(a), y = VALUE(b), sign = copysign(1, x) * copysign(1, y);
    bool sizes = in->variant & 2;
    if (sizes)
        x = fabs(x), y = fabs(y);
    bool first_less = x < y || (x == y && signbit(x));
    double chosen = isnan(x) ? y : isnan(y) ? x : first_less != most ? x : y;
    if (in->variant & 1 && (isnan(x) || isnan(y)))
        chosen = NAN;
    return narrow(T, sizes ? copysign(chosen, sign) : chosen, NEAREST, false);
}

static bool prepare_extreme(struct instruction *in)
{
    in->variant = has(in, "NaN") + 2 * has(in, "xorsign");
    return in->count == 3;
}

static OPERATION(test)
{
    double x = widen(T, a);
    bool tiny = x != 0 && flushed(T, x, true) == 0;
    const bool answers[] = {isfinite(x),          isinf(x), !isnan(x), isnan(x),
                            isfinite(x) && !tiny, tiny};
    return answers[MAX(in->choice, 0)];
}

static OPERATION(divide)
{
    bool lost = in->variant && fabs(VALUE(b)) > 0x1p126;
    return RESULT(lost ? VALUE(a) * copysign(0, VALUE(b))
                       : plain(in, '/', VALUE(a), VALUE(b)));
}

static bool prepare_divide(struct instruction *in)
{
    in->variant = has(in, "approx");
    return true;
}

static double through_turns(const struct type *t, double angle)
{
    double turns = widen(t, narrow(t, angle * 0.15915494F, TO_ZERO, false));
    return 2 * M_PI * (turns - rint(turns));
}

static OPERATION(approximate_1)
{
    static double (*const functions[])(double) = {exp2, log2, sin,
                                                  cos,  tanh, sqrt};
    bool of_angle = in->variant == 2 || in->variant == 3;
    double y = functions[in->variant](of_angle ? through_turns(T, VALUE(a))
                                               : VALUE(a));
    return RESULT(functions[in->variant] == sqrt ? 1 / y : y);
}

static bool prepare_approximate(struct instruction *in)
{
    in->variant = position(in->text, strcspn(in->text, "."),
                           "ex2 lg2 sin cos tanh rsqrt");
    return true;
}

// clang-format off
static OPERATION(min_1) { return extreme(in, a, b, false); }
static OPERATION(max_1) { return extreme(in, a, b, true); }
IN_PARTS(float_add, add_1)
IN_PARTS(float_min, min_1)
IN_PARTS(float_max, max_1)
static IN_PARTS(subtract, sub_1)
static IN_PARTS(multiply, mul_1)
static IN_PARTS(multiply_add, fma_1)
static IN_PARTS(change_sign, sign_1)
static IN_PARTS(approximate, approximate_1)

#define EXACT "rn rz rm rp ftz sat relu"
#define ROW(name, operands, function, ...) \
    {name, "f", 1, operands, COMPUTES, each_lane, __VA_ARGS__, .each = function}
#define ROUGH(name) \
    ROW(name, 2, approximate, "approx ftz", NULL, prepare_approximate)
const struct opcode float_opcodes[] = {
    ROW("add", 3, float_add, EXACT),     ROW("sub", 3, subtract, EXACT),
    ROW("mul", 3, multiply, EXACT),      ROW("fma", 4, multiply_add, EXACT),
    ROW("mad", 4, multiply_add, EXACT),  ROW("sqrt", 2, root, EXACT " approx"),
    ROW("div", 3, divide, EXACT " approx full", NULL, prepare_divide),
    ROW("rcp", 2, inverse, EXACT " approx"),
    ROW("abs", 2, change_sign, "ftz"),   ROW("neg", 2, change_sign, "ftz"),
    ROW("copysign", 3, change_sign, ""),
    ROW("min", 3, float_min, "ftz NaN xorsign abs", NULL, prepare_extreme),
    ROW("max", 3, float_max, "ftz NaN xorsign abs", NULL, prepare_extreme),
    ROW("testp", 2, test, "",
        "finite infinite number notanumber normal subnormal"),
    ROUGH("ex2"), ROUGH("lg2"), ROUGH("sin"), ROUGH("cos"), ROUGH("tanh"),
    ROUGH("rsqrt"),
    {0}};
// clang-format on
