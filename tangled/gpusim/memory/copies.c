// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/copies.h"
#include "gpusim/memory/unset.h"

void finish_copy(const struct copy *c)
{
    write_lane(c->warp, c->by, c->lane, GENERIC, c->to, c->bytes, &c->payload);
}

void start_copy(struct copies *copies, struct copy c)
{
    struct copy marks = c;
    if (!settings.off[ASYNC_COPIES])
        memset(marks.payload.state, IN_FLIGHT, c.bytes);
    finish_copy(&marks);
    APPEND(copies->list, copies->count) = c;
}

void drop_copies(struct block *b)
{
    for (struct warp *w = b->warps; w < b->warps + b->warp_count; w++)
        if (w->copies)
            free(w->copies->list), free(w->copies), w->copies = NULL;
    for (size_t i = 0; i < b->mbarrier_count; i++)
        free(b->mbarriers[i].copies.list);
    free(b->mbarriers);
    b->mbarriers = NULL, b->mbarrier_count = 0;
}

static unsigned bytes_to_read(AT_LANE, unsigned bytes)
{
    const struct operand *o = &in->op[3];
    if (in->count - has(in, "L2::cache_hint") < 4)
        return bytes;
    return o->bytes          ? MIN((uint32_t)get(w, o, lane), bytes)
           : get(w, o, lane) ? 0
                             : bytes;
}

static void copy_async(AT_WARP, lanes mask)
{
    unsigned bytes = MIN(get(w, &in->op[2], 0), 16);
    struct request from, to;
    w->copies = w->copies ? w->copies : zeroed(1, sizeof *w->copies);
    begin_request(&to, w, &in->op[0], SHARED, STORE, bytes, mask);
    begin_request(&from, w, &in->op[1], GLOBAL, LOAD, bytes, mask);
    unsigned wanted[32];
    EACH_LANE (l, mask)
        if (!(wanted[l] = bytes_to_read(w, in, l, bytes)))
            from.left &= ~(1U << l);
    if (settings.counting)
        count_request(w, &from), count_request(w, &to);
    while (next_piece(w, in, &to)) // for its checks
        continue;
    struct payload payloads[32];
    for (lanes left = from.left, alike; left; left &= ~alike) {
        from.bytes = wanted[FIRST_LANE(left)], alike = 0;
        EACH_LANE (l, left)
            alike |= (lanes)(wanted[l] == from.bytes) << l;
        from.left = alike;
        read_payloads(w, in, &from, payloads);
    }
    EACH_LANE (l, mask) {
        memset(payloads[l].data + wanted[l], 0, bytes - wanted[l]);
        memset(payloads[l].state + wanted[l], SET, bytes - wanted[l]);
        start_copy(w->copies,
                   (struct copy){in, w, to.address[l], l, bytes,
                                 w->copies->committed[l], payloads[l]});
    }
}

static void commit(AT_WARP, lanes mask)
{
    (void)in;
    EACH_LANE (l, w->copies ? mask : 0)
        w->copies->committed[l]++;
}

void finish_groups(struct warp *w, lanes mask, int64_t groups_left)
{
    struct copies *all = w->copies;
    size_t kept = 0;
    for (size_t i = 0; all && i < all->count; i++) {
        const struct copy *c = &all->list[i];
        if (mask >> c->lane & 1 &&
            c->group + groups_left < all->committed[c->lane])
            finish_copy(c);
        else
            all->list[kept++] = *c;
    }
    if (all)
        all->count = kept;
}

static void wait_for_groups(AT_WARP, lanes mask)
{
    finish_groups(w, mask, in->count ? (int64_t)get(w, in->op, 0) : -1);
}

// clang-format off
const struct opcode copy_opcodes[] = {
    {"cp.async", .operands = 3, .run = copy_async,
     "ca cg shared shared::cta global"},
    {"cp.async.commit_group", .run = commit},
    {"cp.async.wait_group", .operands = 1, .run = wait_for_groups},
    {"cp.async.wait_all", .run = wait_for_groups},
    {0}};
// clang-format on
