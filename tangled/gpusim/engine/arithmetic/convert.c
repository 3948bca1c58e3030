// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/arithmetic/formats.h"
#include <math.h>

static double made_whole(const struct instruction *in, double x)
{
    static double (*const ways[])(double) = {rint, trunc, floor, ceil, round};
    return in->whole ? ways[in->rounding](x) : x;
}

static uint64_t clamped(const struct type *to, __int128 x)
{
    int bits = bits_in(to) - (to->family == 's');
    __int128 most = ((__int128)1 << bits) - 1,
             least = to->family == 's' ? -most - 1 : 0;
    return (uint64_t)MIN(MAX(x, least), most);
}

static uint64_t convert_1(const struct instruction *in, uint64_t a)
{
    const struct type *to = in->type[0], *from = in->type[1];
    if (from->family != 'f') {
        __int128 n = from->family == 's' ? (__int128)(int64_t)extend(from, a)
                                         : extend(from, a);
        if (to->family != 'f')
            return in->sat ? clamped(to, n) : extend(to, (uint64_t)n);
        return finish_float(in, to,
                            n == 0 ? 0
                                   : fused(to, (double)(int64_t)(n >> 32),
                                           0x1p32, (uint32_t)n, in->rounding));
    }
    double x = made_whole(
        in, flushed(from, widen(from, a), in->ftz && from->fraction == 23));
    if (to->family != 'f' && isnan(x))
        return from->bytes == 8 || to->bytes == 8
                   ? extend(to, 1ULL << (bits_in(to) - 1))
                   : 0;
    if (to->family != 'f')
        return clamped(to, (__int128)MIN(MAX(x, -0x1p65), 0x1p65));
    return finish_float(in, to, x);
}

static OPERATION(convert)
{
    const struct type *to = in->type[0], *from = in->type[1];
    if (to->parts == 1)
        return convert_1(in, a);
    if (from->parts == 2)
        b = a, a >>= bits_in(from);
    return convert_1(in, a) << bits_in(to) | convert_1(in, b);
}

static bool prepare(struct instruction *in)
{
    if (!in->type[1])
        return false;
    if (in->type[0]->family != 'f' && in->type[1]->family != 'f')
        in->flow = COPIES;
    else if (in->count > 2)
        in->flow = PACKS;
    in->ftz &= in->type[0]->family != 'f' || in->type[0]->bytes >= 4;
    return true;
}

static OPERATION(pack_saturated)
{
    static const int widths[] = {2, 2, 4, 4, 8, 8, 16, 16};
    int width = widths[in->variant], sign = in->variant % 2;
    int32_t most = (1 << (width - sign)) - 1, least = sign ? -most - 1 : 0;
    uint64_t high = MIN(MAX((int32_t)a, least), most) & ((1 << width) - 1);
    uint64_t low = MIN(MAX((int32_t)b, least), most) & ((1 << width) - 1);
    return (c << width | high) << width | low;
}

static bool prepare_pack(struct instruction *in)
{
    const char *to = in->text + strlen("cvt.pack.sat.");
    in->variant = position(to, strcspn(to, "."), "u2 s2 u4 s4 u8 s8 u16 s16");
    return in->variant >= 0;
}

// clang-format off
const struct opcode convert_opcodes[] = {
    {"cvt", "busf", 1, 2, COMPUTES, each_lane,
     "rn rz rm rp rna rni rzi rmi rpi ftz sat satfinite relu",
     .prepare = prepare, .each = convert},
    {"cvt.pack.sat", "us", 1, 3, PACKS, each_lane, "u2 s2 u4 s4",
     .prepare = prepare_pack, .each = pack_saturated},
    {0}};
// clang-format on
