// Tangled from the chapter sim-memory; edit that.
#include "gpusim/engine/copies.h"

#define FIELDS                                                       \
    "global_address rank box_dim global_dim global_stride elemtype " \
    "swizzle_mode element_stride interleave_layout fill_mode"
enum { ADDRESS, RANK, BOX, SIZE, STRIDE, ELEMENT, SWIZZLE, STEP };

static void replace_field(AT_LANE, uint64_t map, unsigned d, uint64_t value)
{
    static const uint8_t bytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 4, 8, 2};
#define SET(field, index, to)                                       \
    write_value(w, in, lane,                                        \
                map + offsetof(struct tensor_map, field) +          \
                    (index) * sizeof((struct tensor_map){0}.field), \
                sizeof((struct tensor_map){0}.field), to)
    if (d > 4 - (in->choice == STRIDE))
        fault(w, in, lane, "a tensor map has no dimension %u", d);
    if (in->choice == ADDRESS)
        SET(magic, 0, TENSOR_MAP_MAGIC), SET(address, 0, value);
    else if (in->choice == RANK)
        SET(rank, 0, value + 1);
    else if (in->choice == BOX)
        SET(box[0], d, value);
    else if (in->choice == SIZE)
        SET(last[0], d, value - 1);
    else if (in->choice == STRIDE)
        SET(strides[0], d + 1, value);
    else if (in->choice == ELEMENT && value < sizeof bytes)
        SET(element, 0, bytes[value]);
    else if (in->choice == SWIZZLE && value < 4)
        SET(swizzle, 0, 16 << value);
    else if (value != (in->choice == STEP))
        unsupported(w, in, lane,
                    "a tensor map that interleaves, skips or converts its "
                    "elements, or fills with NaN,");
}

static uint64_t place(AT_LANE, const struct operand *o, enum space space)
{
    (void)in;
    return generic(space, get(w, o, lane) + o->offset);
}

static void replace(AT_WARP, lanes mask)
{
    EACH_LANE (l, mask)
        replace_field(w, in, l, place(w, in, l, in->op, in->space),
                      in->count > 2 ? get(w, &in->op[1], l) : 0,
                      get(w, &in->op[in->count - 1], l));
}

static void publish(AT_WARP, lanes mask)
{
    if (mask)
        ANNOUNCE(w->launch, lanes_met, w, in, mask);
    for (unsigned at = 0, l = mask ? FIRST_LANE(mask) : 0; mask && at < 128;
         at += 8)
        write_value(w, in, l, place(w, in, l, in->op, GLOBAL) + at, 8,
                    read_value(w, in, l,
                               place(w, in, l, &in->op[1], SHARED) + at, 8,
                               PLAIN));
}

// clang-format off
const struct opcode map_opcodes[] = {
    {"tensormap.replace.tile", NULL, 0, 2, .run = replace,
     "global shared::cta b1024", FIELDS},
    {"tensormap.cp_fenceproxy", NULL, 0, 3, .run = publish,
     "global shared::cta tensormap::generic release cta cluster gpu sys sync "
     "aligned"},
    {0}};
// clang-format on
