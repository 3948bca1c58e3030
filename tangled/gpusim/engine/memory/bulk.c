// Tangled from the chapter sim-memory; edit that.
#include "gpusim/engine/copies.h"

struct bulk {
    struct request near, far;
    VECTOR uint32_t existing[32];
    struct background of_near, of_far;
    bool inward, echo;
    unsigned count;
    int64_t bytes;
};

static void flush(AT_WARP, struct bulk *b)
{
    b->near.left = b->far.left = first_lanes(b->count);
    b->far.bytes = 16, b->count = 0;
    b->far.left &= WHERE(l, b->existing[l] > 0);
    ANNOUNCE(w->launch, moved_in_bulk, w, in, &b->far, b->echo);
    relay(w, in, b->inward ? &b->far : &b->near, b->inward ? &b->near : &b->far,
          b->existing);
}

static void add_piece(AT_WARP, struct bulk *b, uint64_t shared, uint64_t far,
                      unsigned existing)
{
    b->near.address[b->count] = generic(SHARED, shared);
    b->far.address[b->count] = far;
    b->existing[b->count++] = existing, b->bytes += 16;
    if (b->count == 32)
        flush(w, in, b);
}

static uint64_t multiple(AT_LANE, const struct operand *o, unsigned of)
{
    uint64_t value = get(w, o, lane) + o->offset;
    require_multiple(w, in, lane, value, of, "an operand of a bulk copy");
    return value;
}

static void copy_range(AT_LANE, struct bulk *b, uint64_t shared)
{
    uint64_t far = multiple(w, in, lane, &in->op[b->inward], 16);
    uint32_t bytes = multiple(w, in, lane, &in->op[2], 16);
    require_multiple(w, in, lane, shared, 16, "an operand of a bulk copy");
    if (!has(in, "global"))
        far = generic(SHARED, far), b->of_far.pending = true;
    for (uint32_t at = 0; at < bytes; at += 16)
        add_piece(w, in, b, shared + at, far + at, 16);
}

static struct tensor_map read_map(AT_LANE, const struct operand *o)
{
    uint64_t address = get(w, o, lane) + o->offset;
    if (is_shared(address) || address >> 32 == window(LOCAL) >> 32)
        fault(w, in, lane,
              "its tensor map is in %s memory, where the TMA cannot read it\n"
              "pass the map as a const __grid_constant__ parameter, and take "
              "the address of that; or keep it in global or constant memory",
              is_shared(address) ? "shared" : "the thread's local");
    require_multiple(w, in, lane, address, 64, "the address of a tensor map");
    struct tensor_map map;
    for (size_t at = 0; at < sizeof map / 8; at++)
        ((uint64_t *)&map)[at] =
            read_value(w, in, lane, address + 8 * at, 8, PLAIN);
    if (map.magic != TENSOR_MAP_MAGIC || map.rank != o->count - 1)
        fault(w, in, lane,
              "its tensor map is not one of %d dimensions from "
              "cuTensorMapEncodeTiled",
              o->count - 1);
    return map;
}

static void check_corner(AT_LANE, const struct tensor_map *map,
                         const int64_t *corner, bool inward)
{
    if (corner[0] * map->element % 16)
        fault(w, in, lane,
              "its box starts %jd bytes into a row, and the TMA needs a "
              "multiple of 16\nmake the first coordinate a multiple of %d",
              (intmax_t)(corner[0] * map->element), 16 / map->element);
    for (int d = 0; !inward && d < map->rank; d++)
        if (corner[d] < 0)
            fault(w, in, lane,
                  "its box starts at %jd, and the TMA stores no box with a "
                  "negative corner\nonly a load may start before its array",
                  (intmax_t)corner[d]);
}

static void copy_box(AT_LANE, struct bulk *b, uint64_t shared)
{
    const struct operand *tensor = &in->op[b->inward];
    struct tensor_map map = read_map(w, in, lane, tensor);
    int64_t corner[5] = {0}, width = (int64_t)map.box[0] * map.element;
    uint64_t rows = 1;
    require_multiple(w, in, lane, shared, 128, "an operand of a bulk copy");
    for (int d = 0; d < map.rank; d++)
        corner[d] = (int32_t)get(w, &tensor->list[1 + d], lane),
        rows *= d ? map.box[d] : 1;
    check_corner(w, in, lane, &map, corner, b->inward);
    for (uint64_t row = 0; row < rows; row++) {
        uint64_t global = map.address, rest = row;
        int64_t length = (map.last[0] + 1LL) * map.element;
        for (int d = 1; d < map.rank; rest /= map.box[d++]) {
            uint64_t at = corner[d] + rest % map.box[d];
            global += at * map.strides[d],
                length = at <= map.last[d] ? length : 0;
        }
        for (int64_t across = 0; across < width; across += 16) {
            int64_t at = corner[0] * map.element + across;
            uint64_t place = shared + row * MAX(width, map.swizzle) + across;
            add_piece(w, in, b, swizzled(place, map.swizzle), global + at,
                      at < 0 ? 0 : MAX(MIN(length - at, 16), 0));
        }
    }
}

static void copy_once(AT_LANE, uint64_t shared, uint64_t barrier, bool echo)
{
    bool inward = in->space == SHARED;
    struct mbarrier *m = inward ? find_mbarrier(w, in, lane, barrier) : NULL;
    struct gate *gate = m ? &m->gate : NULL;
    struct bulk b = {.of_near = {BULK_COPIES, true, (int)lane, gate},
                     {BULK_COPIES, !inward, (int)lane, gate},
                     inward,
                     echo};
    blank_request(&b.near, inward ? STORE : LOAD, 16, RELAYED);
    blank_request(&b.far, inward ? LOAD : STORE, 16, RELAYED);
    b.near.space = SHARED;
    b.near.background = &b.of_near, b.far.background = &b.of_far;
    (in->variant ? copy_box : copy_range)(w, in, lane, &b, shared);
    flush(w, in, &b);
    if (m)
        count_bytes(w, m, -b.bytes);
}

static void copy_bulk(AT_WARP, lanes mask)
{
    const struct operand *near = &in->op[in->space != SHARED],
                         *barrier = &in->op[in->variant ? 2 : 3];
    EACH_LANE (l, mask) {
        uint64_t shared = get(w, near, l) + near->offset,
                 at = get(w, barrier, l) + barrier->offset;
        lanes ranks = (uint16_t)get(w, barrier + 1, l);
        if (in->choice < 0)
            copy_once(w, in, l, shared, at, false);
        else if (ranks >> w->block->cluster->size)
            fault(w, in, l,
                  "its multicast names the blocks 0x%x, and the cluster has %u",
                  ranks, w->block->cluster->size);
        EACH_LANE (rank, in->choice < 0 ? 0 : ranks)
            copy_once(w, in, l, in_block(shared, rank), in_block(at, rank),
                      rank != (unsigned)FIRST_LANE(ranks));
    }
}

static void store_async(AT_WARP, lanes mask)
{
    unsigned each = in->type[0]->bytes;
    EACH_LANE (l, mask) {
        struct mbarrier *m =
            find_mbarrier(w, in, l, get(w, &in->op[2], l) + in->op[2].offset);
        struct background background = {BULK_COPIES, true, -1, &m->gate};
        struct request r;
        char rows[32][16];
        for (size_t i = 0; i < (size_t)in->op[1].count; i++)
            memcpy(rows[l] + i * each,
                   &(uint64_t){get(w, &in->op[1].list[i], l)}, each);
        begin_request(&r, w, in->op, SHARED, STORE, each * in->op[1].count,
                      1U << l);
        r.background = &background, r.registers = &in->op[1];
        write_rows(w, in, &r, rows, sizeof *rows);
        count_bytes(w, m, -(int64_t)r.bytes);
    }
}

static bool prepare(struct instruction *in)
{
    in->variant = has(in, "tensor");
    return !in->type[0] || in->type[0]->bytes * in->op[1].count <= 16;
}

#define ENDS \
    "shared::cta shared::cluster bulk_group mbarrier::complete_tx::bytes "
// NOLINTBEGIN(bugprone-macro-parentheses): strings are joined
#define ROW(name, operands, function, more)                     \
    {                                                           \
        name, NULL, 0, operands, .run = function, ENDS more,    \
                                 "multicast::cluster", prepare, \
                                 .traits = HAS_ASYNC            \
    }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format off
const struct opcode bulk_opcodes[] = {
    ROW("cp.async.bulk", 3, copy_bulk, "global"),
    ROW("cp.async.bulk.tensor", 2, copy_bulk, "global tile 1d 2d 3d 4d 5d"),
    {"st.async", "busf", 0, 3, .run = store_async, ENDS "weak v2 v4", NULL,
     prepare, .traits = HAS_ASYNC},
    {"cp.async.bulk.prefetch", .run = nothing,
     "L2 global tensor tile 1d 2d 3d 4d 5d"},
    {0}};
// clang-format on
