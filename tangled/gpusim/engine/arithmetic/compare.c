// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/arithmetic/formats.h"

#define TESTS "eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan"
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
static const uint8_t truths[] = {2, 5,  1,  3, 4,  6,  1,  3, 4,
                                 6, 10, 13, 9, 11, 12, 14, 7, 8};

static bool holds(const struct instruction *in, const struct type *t,
                  uint64_t a, uint64_t b)
{
    int relation;
    if (t->family == 'f') {
        double x = flushed(t, widen(t, a), in->ftz),
               y = flushed(t, widen(t, b), in->ftz);
        relation = x < y ? LESS : x > y ? GREATER : x == y ? EQUAL : UNORDERED;
    } else {
        uint64_t shift = t->family == 's' ? 1ULL << 63 : 0;
        a = extend(t, a) + shift, b = extend(t, b) + shift;
        relation = a < b ? LESS : a > b ? GREATER : EQUAL;
    }
    return truths[in->choice] & relation;
}

static bool combined(const struct instruction *in, bool p, bool c)
{
    const bool results[] = {p, p && c, p || c, p != c};
    return results[in->variant];
}

static bool prepare(struct instruction *in)
{
    in->variant = has(in, "and")   ? 1
                  : has(in, "or")  ? 2
                  : has(in, "xor") ? 3
                                   : 0;
    return in->choice >= 0 && (in->type[1] || in->text[3] == 'p');
}

static void set_predicate(struct warp *w, const struct instruction *in,
                          lanes mask)
{
    const struct type *t = in->type[0];
    const struct operand *o = in->op;
    EACH_LANE (l, mask) {
        uint64_t a = get(w, o + 1, l), b = get(w, o + 2, l),
                 c = get(w, o + 3, l);
        bool p = holds(in, t, a, b),
             q = t->parts > 1 ? holds(in, t, a >> 16, b >> 16) : !p;
        put(w, o, l, combined(in, p, c));
        if (o->count > 1)
            put(w, &o->list[1], l, combined(in, q, c));
    }
}

static OPERATION(set)
{
    const struct type *to = in->type[0], *from = in->type[1];
    uint64_t yes = to->family == 'f' ? narrow(to, 1, NEAREST, false)
                   : from->parts > 1 ? 0xffff
                                     : UINT64_MAX,
             result = 0;
    for (int shift = 0; shift < 16 * from->parts; shift += 16)
        if (combined(in, holds(in, from, a >> shift, b >> shift), c & 1))
            result |= yes << shift;
    return result;
}

static OPERATION(choose)
{
    return c & 1 ? a : b;
}

static OPERATION(select_by_sign)
{
    return holds(in, in->type[1], c, 0) ? a : b;
}

static bool at_least_zero(struct instruction *in)
{
    in->choice = position("ge", 2, TESTS);
    return in->type[1];
}

// clang-format off
const struct opcode compare_opcodes[] = {
    {"setp", "busf", 1, 3, COMPUTES, set_predicate, "ftz and or xor", TESTS,
     .prepare = prepare},
    {"set", "busf", 1, 3, COMPUTES, each_lane, "ftz and or xor", TESTS,
     prepare, .each = set},
    {"selp", "busf", 1, 4, SELECTS, each_lane, .each = choose},
    {"slct", "busf", 1, 4, COMPUTES, each_lane, "ftz",
     .prepare = at_least_zero, .each = select_by_sign},
    {0}};
// clang-format on
