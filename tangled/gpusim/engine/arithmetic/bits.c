// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/arithmetic/formats.h"

#define T (in->type[0])
#define WIDTH ((uint32_t)bits_in(T))
enum { WRAP, CLAMP };

static uint64_t ones(uint64_t count)
{
    return count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

static uint64_t limited(const struct instruction *in, uint64_t count)
{
    return in->choice == CLAMP ? MIN((uint32_t)count, 32) : count % 32;
}

// clang-format off
static OPERATION(both) { return a & b; }
static OPERATION(either) { return a | b; }
static OPERATION(differ) { return a ^ b; }
static OPERATION(invert) { return ~a; }
static OPERATION(is_zero) { return !extend(T, a); }
static OPERATION(left) { return (uint32_t)b < 64 ? a << b % 64 : 0; }
// clang-format on

static OPERATION(right)
{
    a = extend(T, a), b = (uint32_t)b;
    return T->family == 's' ? (uint64_t)((int64_t)a >> MIN(b, 63))
           : b < 64         ? a >> b
                            : 0;
}

static OPERATION(funnel)
{
    uint64_t pair = b << 32 | (uint32_t)a;
    return in->text[4] == 'l' ? pair << limited(in, c) >> 32
                              : pair >> limited(in, c);
}

static OPERATION(by_table)
{
    uint64_t result = 0;
    for (int row = 0; row < 8; row++)
        if (d >> row & 1)
            result |=
                (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

static int length_of(uint64_t x)
{
    return x ? 64 - __builtin_clzll(x) : 0;
}

static OPERATION(count_ones)
{
    return __builtin_popcountll(extend(T, a));
}

static OPERATION(leading_zeros)
{
    return WIDTH - length_of(extend(T, a));
}

static OPERATION(highest)
{
    a = extend(T, a);
    int length = length_of(T->family == 's' && (int64_t)a < 0 ? ~a : a);
    return length && in->choice == 0 ? WIDTH - length : length - 1U;
}

static OPERATION(nth_one)
{
    int32_t count = (int32_t)c, step = count < 0 ? -1 : 1;
    if (!count)
        return a >> b % 32 & 1 ? b : UINT32_MAX;
    for (uint32_t at = b; at < 32; at += step)
        if (a >> at & 1 && !(count -= step))
            return at;
    return UINT32_MAX;
}

static OPERATION(reverse)
{
    uint64_t result = 0;
    for (uint32_t i = 0; i < WIDTH; i++)
        result = result << 1 | (a >> i & 1);
    return result;
}

static OPERATION(extract)
{
    uint64_t start = (uint8_t)b, length = (uint8_t)c;
    if (WIDTH == 64)
        start = MIN((uint32_t)b, 255), length = MIN((uint32_t)c, 255);
    uint64_t field = right(in, a, start, 0, 0) & ones(length);
    bool negative =
        T->family == 's' && length && field >> (MIN(length, 64) - 1) & 1;
    return negative ? field | ~ones(length) : field;
}

static OPERATION(insert)
{
    uint64_t start = WIDTH == 64 ? (uint32_t)c : (uint8_t)c;
    uint64_t field =
        left(in, ones(WIDTH == 64 ? (uint32_t)d : (uint8_t)d), start, 0, 0);
    return (b & ~field) | (left(in, a, start, 0, 0) & field);
}

static OPERATION(make_mask)
{
    return ones(limited(in, b)) << limited(in, a);
}

static OPERATION(extend_field)
{
    return extract(in, a, 0, limited(in, b), 0);
}

static OPERATION(permute)
{
    static const uint16_t modes[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
        {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
        {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
    uint64_t bytes = b << 32 | (uint32_t)a, result = 0;
    c = in->choice < 0 ? c : modes[in->choice][c % 4];
    for (int i = 0; i < 4; i++, c >>= 4) {
        uint64_t byte = bytes >> 8 * (c & 7) & 255;
        result |= (c & 8 ? byte / 128 * 255 : byte) << 8 * i;
    }
    return result;
}

// clang-format off
#define ROW(name, operands, flow, function, ...) \
    {name, "busp", 1, operands, flow, each_lane, __VA_ARGS__, .each = function}
const struct opcode bit_opcodes[] = {
    ROW("and", 3, ANDS, both, ""),          ROW("or", 3, ORS, either, ""),
    ROW("xor", 3, COMPUTES, differ, ""),    ROW("not", 2, COMPUTES, invert, ""),
    ROW("shl", 3, COPIES, left, ""),        ROW("shr", 3, COPIES, right, ""),
    ROW("cnot", 2, COMPUTES, is_zero, ""),  ROW("lop3", 5, PACKS, by_table, ""),
    ROW("popc", 2, COMPUTES, count_ones, ""),
    ROW("clz", 2, COMPUTES, leading_zeros, ""),
    ROW("bfind", 2, COMPUTES, highest, "", "shiftamt"),
    ROW("fns", 4, COMPUTES, nth_one, ""),   ROW("brev", 2, COPIES, reverse, ""),
    ROW("bfe", 4, COPIES, extract, ""),     ROW("bfi", 5, PACKS, insert, ""),
    ROW("shf", 4, PACKS, funnel, "l r", "wrap clamp"),
    ROW("bmsk", 3, COMPUTES, make_mask, "", "wrap clamp"),
    ROW("szext", 3, COPIES, extend_field, "", "wrap clamp"),
    ROW("prmt", 4, PACKS, permute, "", "f4e b4e rc8 ecl ecr rc16"),
    {0}};
// clang-format on
