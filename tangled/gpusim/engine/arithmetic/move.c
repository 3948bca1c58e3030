// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/arithmetic/formats.h"
#include "gpusim/engine/copies.h"

static void repack(struct warp *w, const struct instruction *in, lanes mask)
{
    const struct operand *to = &in->op[0], *from = &in->op[1];
    int width = 8 * in->type[0]->bytes / MAX(to->count, from->count);
    if (in->type[0]->bytes == 16) { // two halves on each side
        EACH_LANE (l, mask)
            put(w, to->list, l, get(w, from->list, l)),
                put(w, to->list + 1, l, get(w, from->list + 1, l));
        return;
    }
    if (width == 16 && to->count == 2 && from->bytes == 4) {
        VECTOR uint32_t upper[32];
        ALL_32 (l)
            upper[l] = words(w, from)[l] >> 16;
        put_words(w, to->list, words(w, from), mask);
        put_words(w, to->list + 1, upper, mask);
        return;
    }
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
    return in->type[0]->bytes <= 8 ||
           (in->op[0].count == 2 && in->op[1].count == 2);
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
    if (mask == ALL_LANES && in->op[0].bytes == 8 && in->op[1].bytes == 8)
        ALL_32 (l)
            longs(w, in->op)[l] = longs(w, in->op + 1)[l] + shift;
    else
        EACH_LANE (l, mask)
            put(w, in->op, l, get(w, &in->op[1], l) + shift);
}

static void map_address(AT_WARP, lanes mask)
{
    EACH_LANE (l, mask) {
        uint32_t rank = get(w, &in->op[2], l), size = w->block->cluster->size;
        uint64_t address = get(w, &in->op[1], l) + in->op[1].offset;
        put(w, in->op, l, in_block(address, MIN(rank, size)));
    }
}

// One more than the rank of the block that an address names, or 0.
static unsigned named_block(const struct warp *w, uint64_t address)
{
    bool spans = w->launch->program->traits & SPANS_BLOCKS;
    return spans ? (uint32_t)address >> RANK_SHIFT : 0;
}

static void find_rank(AT_WARP, lanes mask)
{
    EACH_LANE (l, mask) {
        unsigned named = named_block(w, get(w, &in->op[1], l));
        put(w, in->op, l, named ? named - 1 : w->block->rank);
    }
}

static void test_space(AT_WARP, lanes mask)
{
    bool own = in->space == SHARED && !has(in, "shared::cluster");
    EACH_LANE (l, mask) {
        uint64_t a = get(w, &in->op[1], l);
        unsigned named = own ? named_block(w, a) : 0;
        put(w, in->op, l,
            window(in->space)
                ? a >> 32 == window(in->space) >> 32 &&
                      (!named || named == w->block->rank + 1)
                : in->space == GLOBAL && a >> 40 != window(SHARED) >> 40);
    }
}

#define SPACES "global shared shared::cta shared::cluster local const param"
// clang-format off
const struct opcode move_opcodes[] = {
    {"mov", "busfp", 1, 2, COPIES, each_lane, .prepare = prepare_move,
     .each = move},
    {"cvta", "u", 1, 2, COPIES, convert_address, SPACES, .choices = "to"},
    {"mapa", "u", 1, 3, COPIES, map_address, "shared::cluster"},
    {"getctarank", "u", 1, 2, COMPUTES, find_rank, "shared::cluster"},
    {"isspacep", NULL, 1, 2, COMPUTES, test_space, SPACES},
    {0}};
// clang-format on
