// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/arithmetic/formats.h"

typedef __int128 big;
enum { LOW, HIGH, WIDE };
#define T (in->type[0])

static big number(const struct type *t, uint64_t bits)
{
    return t->family == 's' ? (big)(int64_t)extend(t, bits)
                            : (big)extend(t, bits);
}
#define A number(T, a)
#define B number(T, b)

static uint64_t saturated(const struct instruction *in, big x)
{
    x = in->sat ? MIN(MAX(x, INT32_MIN), INT32_MAX) : x;
    return (uint64_t)(in->relu ? MAX(x, 0) : x);
}

static big product(const struct instruction *in, uint64_t a, uint64_t b)
{
    big whole = (big)((unsigned __int128)A * (unsigned __int128)B);
    return in->choice == HIGH ? whole >> bits_in(T) : whole;
}

static OPERATION(multiply_add) // with c zero, it only multiplies
{
    return saturated(in, product(in, a, b) +
                             (in->choice == WIDE ? (big)c : number(T, c)));
}

static OPERATION(multiply_add_24)
{
    const struct type narrower = {.family = T->family, .bytes = 3, .parts = 1};
    big whole = number(&narrower, a) * number(&narrower, b);
    return saturated(
        in, number(T, (uint64_t)(whole >> (in->choice == HIGH ? 16 : 0))) +
                number(T, c));
}

static OPERATION(dot) // of four bytes with four, or of two with two halves
{
    int count = in->text[2] - '0';
    const struct type left = {
        .family = T->family, .bytes = 4 / count, .parts = 1};
    const struct type right = {
        .family = in->type[1]->family, .bytes = 1, .parts = 1};
    b >>= in->choice == HIGH ? 16 : 0;
    for (int i = 0; i < count; i++)
        c += extend(&left, a >> 32 / count * i) * extend(&right, b >> 8 * i);
    return c;
}

static OPERATION(distances) // of the bytes or the halves, perhaps added up
{
    int width = 32 / (in->text[8] - '0');
    const struct type part = {.family = 'u', .bytes = width / 8, .parts = 1};
    uint64_t sum = in->choice == 0 ? c : 0;
    for (int at = 0; at < 32; at += width) {
        uint64_t x = extend(&part, a >> at), y = extend(&part, b >> at);
        sum += (MAX(x, y) - MIN(x, y)) << (in->choice == 0 ? 0 : at);
    }
    return sum;
}

static bool two_types(struct instruction *in)
{
    return in->type[1];
}

// clang-format off
static OPERATION(add_1) { return saturated(in, A + B); }
static OPERATION(min_1) { return saturated(in, MIN(A, B)); }
static OPERATION(max_1) { return saturated(in, MAX(A, B)); }
static OPERATION(subtract) { return saturated(in, A - B); }
static OPERATION(divide) { return B ? (uint64_t)(A / B) : UINT64_MAX; }
static OPERATION(remainder_of) { return B ? (uint64_t)(A % B) : UINT64_MAX; }
static OPERATION(distance) { return c + (uint64_t)(A < B ? B - A : A - B); }
static OPERATION(negate) { return -a; }
static IN_PARTS(add, add_1)
static IN_PARTS(least, min_1)
static IN_PARTS(most, max_1)
    // clang-format on

    static void with_carry(struct warp *w, const struct instruction *in,
                           lanes mask)
{
    const struct type word = {.family = 'u', .bytes = T->bytes, .parts = 1};
    bool subtracts = *in->text == 's', reads = in->text[3] == 'c',
         writes = has(in, "cc");
    EACH_LANE (l, mask) {
        uint64_t a = get(w, &in->op[1], l), b = get(w, &in->op[2], l);
        if (*in->text == 'm')
            a = (uint64_t)product(in, a, b), b = get(w, &in->op[3], l);
        big sum = number(&word, a) + number(&word, subtracts ? ~b : b) +
                  (reads ? w->carry >> l & 1 : subtracts);
        put(w, in->op, l, (uint64_t)sum);
        if (writes)
            w->carry = (w->carry & ~(1U << l)) | (lanes)(sum >> bits_in(T))
                                                     << l;
    }
}

// clang-format off
#define ROW(name, operands, function, ...) \
    {name, "us", 1, operands, COMPUTES, each_lane, __VA_ARGS__, \
     .each = function}
#define CARRY(name, operands) \
    {name, "us", 1, operands, COMPUTES, with_carry, "cc", .choices = "lo hi"}
const struct opcode integer_opcodes[] = {
    ROW("add", 3, add, "sat"),          ROW("sub", 3, subtract, "sat"),
    ROW("min", 3, least, "relu"),       ROW("max", 3, most, "relu"),
    ROW("div", 3, divide, ""),          ROW("rem", 3, remainder_of, ""),
    ROW("abs", 2, distance, ""),        ROW("sad", 4, distance, ""),
    ROW("neg", 2, negate, ""),
    ROW("mul", 3, multiply_add, "", "lo hi wide"),
    ROW("mad", 4, multiply_add, "sat", "lo hi wide"),
    ROW("mul24", 3, multiply_add_24, "", "lo hi"),
    ROW("mad24", 4, multiply_add_24, "sat", "lo hi"),
    ROW("dp4a", 4, dot, "", NULL, two_types),
    ROW("dp2a", 4, dot, "", "lo hi", two_types),
    ROW("vabsdiff2.u32.u32", 4, distances, "", "add"),
    ROW("vabsdiff4.u32.u32", 4, distances, "", "add"),
    CARRY("add", 3), CARRY("addc", 3), CARRY("sub", 3), CARRY("subc", 3),
    CARRY("mad", 4), CARRY("madc", 4),
    {0}};
// clang-format on
