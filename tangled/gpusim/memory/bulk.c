// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/copies.h"
#include "gpusim/memory/unset.h"

static void move_piece(AT_LANE, struct mbarrier *m, uint64_t shared,
                       uint64_t global, int first, int end)
{
    struct payload whole = {{0}, {[0 ... 15] = SET}}, part;
    if (!m) {
        read_lane(w, in, lane, SHARED, shared + first, MAX(end - first, 1),
                  &part);
        if (end > first)
            write_lane(w, in, lane, GLOBAL, global + first, end - first, &part);
        return;
    }
    if (end > first) {
        read_lane(w, in, lane, GLOBAL, global + first, end - first, &part);
        copy_part(&whole, first, &part, 0, end - first);
    }
    start_copy(&m->copies, (struct copy){in, w, generic(SHARED, shared), lane,
                                         16, 0, whole});
}

static uint64_t address(AT_LANE, const struct operand *o, unsigned alignment)
{
    uint64_t at = get(w, o, lane) + o->offset;
    if (at % alignment && !settings.off[ALIGNMENT])
        fault(w, in, lane,
              "an operand of a bulk copy is misaligned\nit must be a "
              "multiple of %u",
              alignment);
    return at;
}

static void copy_range(AT_WARP, lanes mask)
{
    bool inward = in->space == SHARED;
    EACH_LANE (l, mask) {
        struct mbarrier *m =
            inward ? find_mbarrier(w, in, l, &in->op[3]) : NULL;
        uint64_t shared = address(w, in, l, &in->op[!inward], 16);
        uint64_t global = address(w, in, l, &in->op[inward], 16);
        uint32_t bytes = address(w, in, l, &in->op[2], 16);
        for (uint32_t at = 0; at < bytes; at += 16)
            move_piece(w, in, l, m, shared + at, global + at, 0, 16);
    }
}

static struct tensor_map read_map(AT_LANE, const struct operand *o)
{
    struct tensor_map map;
    for (size_t at = 0; at < sizeof map; at += 8) {
        struct payload p;
        read_lane(w, in, lane, GENERIC, get(w, o, lane) + o->offset + at, 8,
                  &p);
        memcpy((char *)&map + at, p.data, 8);
    }
    if (map.magic != TENSOR_MAP_MAGIC || map.rank != o->count - 1)
        fault(w, in, lane,
              "its tensor map is not one of %d dimensions from "
              "cuTensorMapEncodeTiled",
              o->count - 1);
    return map;
}

static void copy_box(AT_WARP, lanes mask)
{
    bool inward = in->space == SHARED;
    const struct operand *tensor = &in->op[inward];
    EACH_LANE (l, mask) {
        struct mbarrier *m =
            inward ? find_mbarrier(w, in, l, &in->op[2]) : NULL;
        struct tensor_map map = read_map(w, in, l, tensor);
        uint64_t shared = address(w, in, l, &in->op[!inward], 128), rows = 1;
        int64_t width = (int64_t)map.box[0] * map.element;
        int64_t left =
            (int64_t)(int32_t)get(w, &tensor->list[1], l) * map.element;
        for (int d = 1; d < map.rank; d++)
            rows *= map.box[d];
        for (uint64_t row = 0; row < rows; row++) {
            uint64_t global = map.address, rest = row;
            int64_t length = (int64_t)map.sizes[0] * map.element;
            for (int d = 1; d < map.rank; rest /= map.box[d++]) {
                uint64_t at = (int32_t)get(w, &tensor->list[1 + d], l) +
                              rest % map.box[d];
                global += at * map.strides[d],
                    length = at < map.sizes[d] ? length : 0;
            }
            for (int64_t at = left; at < left + width; at += 16) {
                uint64_t place =
                    shared + row * MAX(width, map.swizzle) + at - left;
                move_piece(w, in, l, m, swizzled(place, map.swizzle),
                           global + at, (int)MIN(MAX(-at, 0), 15),
                           at <= -16 ? 0 : (int)MAX(MIN(length - at, 16), 0));
            }
        }
    }
}

#define ENDS \
    "shared::cta shared::cluster bulk_group mbarrier::complete_tx::bytes "
static bool has_global_end(struct instruction *in)
{
    return has(in, "global");
}

// clang-format off
const struct opcode bulk_opcodes[] = {
    {"cp.async.bulk", .operands = 3, .run = copy_range, ENDS "global",
     .prepare = has_global_end},
    {"cp.async.bulk.tensor", .operands = 2, .run = copy_box,
     ENDS "global tile 1d 2d 3d 4d 5d"},
    {"cp.async.bulk.commit_group", .run = rejoin},
    {"cp.async.bulk.wait_group", .run = rejoin, "read"},
    {"cp.async.bulk.prefetch", .run = rejoin,
     "L2 global tensor tile 1d 2d 3d 4d 5d"},
    {0}};
// clang-format on
