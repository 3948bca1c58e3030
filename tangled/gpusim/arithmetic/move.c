// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/arithmetic/formats.h"

static void repack(struct warp *w, const struct instruction *in, lanes mask)
{
    const struct operand *to = &in->op[0], *from = &in->op[1];
    int width = 8 * in->type[0]->bytes / MAX(to->count, from->count);
    EACH_LANE (l, mask) {
        uint64_t whole = 0;
        for (int i = from->count; i-- > 0;) {
            uint64_t part = get(w, &from->list[i], l);
            whole = from->count == 1
                        ? part
                        : whole << width | (part & ((1ULL << width) - 1));
        }
        for (int i = 0; i < to->count; i++)
            put(w, &to->list[i], l, whole >> i * width);
    }
}

static bool prepare_move(struct instruction *in)
{
    if (in->op[0].count > 1 || in->op[1].count > 1)
        in->run = repack, in->flow = in->op[1].count > 1 ? PACKS : COPIES;
    return in->type[0]->bytes <= 8;
}

static OPERATION(move)
{
    return a + in->op[1].offset;
}

static void convert_address(struct warp *w, const struct instruction *in,
                            lanes mask)
{
    uint64_t shift = in->op[1].offset +
                     (in->choice == 0 ? -window(in->space) : window(in->space));
    EACH_LANE (l, mask)
        put(w, in->op, l, get(w, &in->op[1], l) + shift);
}

static OPERATION(is_in_space)
{
    return window(in->space)
               ? a >> 32 == window(in->space) >> 32
               : in->space == GLOBAL && a >> 40 != window(SHARED) >> 40;
}

#define SPACES "global shared shared::cta shared::cluster local const param"
// clang-format off
const struct opcode move_opcodes[] = {
    {"mov", "busfp", 1, 2, COPIES, each_lane, .prepare = prepare_move,
     .each = move},
    {"cvta", "u", 1, 2, COPIES, convert_address, SPACES, .choices = "to"},
    {"mapa", "u", 1, 3, COPIES, each_lane, "shared::cluster", .each = move},
    {"isspacep", NULL, 1, 2, COMPUTES, each_lane, SPACES, .each = is_in_space},
    {0}};
// clang-format on
