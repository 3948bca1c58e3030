// Tangled from the chapter sim-memory; edit that.
#include "gpusim/engine/copies.h"

void relay(AT_WARP, struct request *from, struct request *to,
           const uint32_t *existing)
{
    VECTOR char rows[32 * 16];
    unsigned pitch = to->bytes;
    bool inward = to->space == SHARED;
    struct request *global = inward ? from : to;
    lanes left = global->left & WHERE(l, existing[l] > 0);
    from->role = to->role = RELAYED;
    if (inward)
        memset(rows, 0, sizeof rows);
    else
        read_rows(w, in, from, rows, pitch);
    for (lanes alike; left; left &= ~alike) {
        uint32_t bytes = existing[FIRST_LANE(left)];
        global->left = alike = left & WHERE(l, existing[l] == bytes);
        global->bytes = bytes;
        inward ? read_rows(w, in, from, rows, pitch)
               : write_rows(w, in, to, rows, pitch);
    }
    if (inward)
        write_rows(w, in, to, rows, pitch);
}

static void copy_async(AT_WARP, lanes mask)
{
    static const struct background background = {COPIES_IN, true, -1};
    const struct operand *size = &in->op[3];
    unsigned bytes = MIN(get(w, &in->op[2], 0), 16);
    VECTOR uint32_t existing[32];
    fill_words(existing, bytes, ALL_LANES);
    if (in->variant && !size->bytes)
        fill_words(existing, 0, truth(w, size));
    else if (in->variant)
        ALL_32 (l)
            existing[l] = MIN(words(w, size)[l], bytes);
    struct request from, to;
    begin_request(&to, w, &in->op[0], SHARED, STORE, bytes, mask);
    begin_request(&from, w, &in->op[1], GLOBAL, LOAD, bytes,
                  mask & WHERE(l, existing[l] > 0));
    to.background = &background;
    ANNOUNCE(w->launch, requested, w, in, &from);
    ANNOUNCE(w->launch, requested, w, in, &to);
    relay(w, in, &from, &to, existing);
}

static bool prepare(struct instruction *in)
{
    in->variant = in->count - has(in, "L2::cache_hint") > 3; // it has a size
    return true;
}

static void commit(AT_WARP, lanes mask)
{
    ANNOUNCE(w->launch, committed, w, in, mask,
             has(in, "bulk") ? BULK_COPIES : COPIES_IN);
}

static void await(AT_WARP, lanes mask)
{
    ANNOUNCE(w->launch, awaited, w, in, mask,
             has(in, "bulk") ? BULK_COPIES : COPIES_IN,
             in->count ? (int64_t)get(w, in->op, 0) : -1);
}

// clang-format off
const struct opcode copy_opcodes[] = {
    {"cp.async", .operands = 3, .run = copy_async,
     "ca cg shared shared::cta global", NULL, prepare, .traits = HAS_ASYNC},
    {"cp.async.commit_group", .run = commit},
    {"cp.async.wait_group", .operands = 1, .run = await},
    {"cp.async.wait_all", .run = await},
    {"cp.async.bulk.commit_group", .run = commit},
    {"cp.async.bulk.wait_group", .operands = 1, .run = await, "read"},
    {0}};
// clang-format on
