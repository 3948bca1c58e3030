// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/request.h"
#include <stdatomic.h>

bool ordered(const struct warp *w, unsigned lane, stamp s)
{
    const struct block *b = w->block;
    const struct work *work = b->launch->work;
    const struct warp_order *o = &w->order;
    uint32_t time = TIME_OF(s), thread = THREAD_OF(s);
    if (SERIAL_OF(s) < work->first)
        return SERIAL_OF(s) < work->horizon ||
               !unfinished(work->view, SERIAL_OF(s));
    if (SERIAL_OF(s) == b->serial &&
        (time < b->order.barrier ||
         (thread / 32 == w->index &&
          (thread % 32 == lane || time < o->all_met ||
           (USE_OF(s) < UPDATE && time < o->all_loaded) ||
           (o->some_met && time < o->met[lane][thread % 32])))))
        return true;
    return (o->learnt && covers(o->known[lane], s)) ||
           covers(b->order.known, s) || knowledge_is_full();
}

static void go_blind(struct block *b)
{
    static bool said;
    b->order.blind = true;
    if (!__atomic_exchange_n(&said, true, __ATOMIC_RELAXED))
        say("gpusim: warning: kernel %s synchronises too often to follow, so "
            "some races may be missed",
            b->launch->program->name);
}

static uint32_t tick(struct warp *w)
{
    if (w->order.clock >= LAST_TIME - 1 || knowledge_is_full())
        go_blind(w->block);
    return w->order.clock += w->order.clock < LAST_TIME;
}

static void next_mark(struct block *b)
{
    if (++b->order.mark > 0)
        return;
    for (uint32_t i = 0; i < b->launch->program->array_count; i++)
        unmark(&b->arrays[i]);
    b->order.mark++;
}

void start_order(struct block *b)
{
    b->order = (struct block_order){.barrier = 1, .mark = b->order.mark};
    next_mark(b);
    if (b->serial > LAST_SERIAL)
        go_blind(b);
    for (struct warp *w = b->warps; w < b->warps + b->warp_count; w++) {
        struct warp_order *o = &w->order;
        if (o->any_fence[0])
            memset(o->fence, 0, sizeof o->fence);
        o->flag = 0, o->clock = 1,
        o->all_met = o->all_loaded = o->fenced[0] = o->fenced[1] = 0;
        o->some_met = o->learnt = o->any_fence[0] = o->any_fence[1] = false;
    }
}

void order_block(struct block *b)
{
    struct warp *end = b->warps + b->warp_count;
    uint32_t time = 0;
    for (struct warp *w = b->warps; w < end; w++) {
        uint32_t own = tick(w);
        time = MAX(time, own);
    }
    b->order.barrier = time;
    next_mark(b);
    for (struct warp *w = b->warps; w < end; w++) {
        struct warp_order *o = &w->order;
        for (int l = 0; o->learnt && l < 32; l++)
            if (l == 0 || o->known[l] != o->known[l - 1])
                b->order.known = join(b->order.known, o->known[l]);
        for (int scope = 0; scope < 2; scope++)
            b->order.fenced[scope] =
                o->any_fence[scope] ? time : b->order.fenced[scope];
        o->clock = time, o->learnt = o->some_met = false;
    }
}

static knowledge pooled(const struct warp *w, lanes mask)
{
    knowledge k = 0;
    EACH_LANE (l, w->order.learnt ? mask : 0)
        k = join(k, w->order.known[l]);
    return k;
}

void order_lanes(struct warp *w, lanes mask)
{
    struct warp_order *o = &w->order;
    uint32_t time = tick(w), row[32] = {0};
    acquire(w, mask, pooled(w, mask));
    if (!(w->live & ~mask)) {
        o->all_met = time;
        for (int scope = 0; scope < 2; scope++)
            o->fenced[scope] = o->any_fence[scope] ? time : 0;
        return;
    }
    if (!o->some_met)
        memset(o->met, 0, sizeof o->met), o->some_met = true;
    EACH_LANE (l, mask)
        for (int other = 0; other < 32; other++)
            row[other] =
                MAX(row[other], mask >> other & 1 ? time : o->met[l][other]);
    EACH_LANE (l, mask)
        memcpy(o->met[l], row, sizeof row);
}

void order_loads(struct warp *w, lanes mask)
{
    if (!(w->live & ~mask))
        w->order.all_loaded =
            w->order.clock < LAST_TIME / 4 ? tick(w) : LAST_TIME;
}

static knowledge before(const struct warp *w, lanes mask, uint32_t time,
                        knowledge k)
{
    const struct block *b = w->block;
    const struct warp_order *o = &w->order;
    k = join(join(k, b->order.known), pooled(w, mask));
    k = learn(k, b->serial, THE_BLOCK, MIN(b->order.barrier, time));
    if (!(w->live & ~mask))
        return learn(k, b->serial, A_WARP + w->index, time);
    k = learn(k, b->serial, A_WARP + w->index, MIN(o->all_met, time));
    EACH_LANE (l, mask) {
        k = learn(k, b->serial, 32 * w->index + l, time);
        for (unsigned other = 0; o->some_met && other < 32; other++)
            k = learn(k, b->serial, 32 * w->index + other, o->met[l][other]);
    }
    return k;
}

knowledge release(struct warp *w, lanes mask)
{
    return before(w, mask, tick(w), 0);
}

void acquire(struct warp *w, lanes mask, knowledge k)
{
    struct warp_order *o = &w->order;
    if (!k)
        return;
    if (!o->learnt)
        memset(o->known, 0, sizeof o->known), o->learnt = true;
    knowledge last = 0, joined = k;
    EACH_LANE (l, mask) {
        if (o->known[l] != last)
            joined = join(k, last = o->known[l]);
        o->known[l] = joined;
    }
}

void fence(struct warp *w, lanes mask, bool device)
{
    uint32_t time = tick(w);
    for (int scope = 0; scope <= device; scope++) {
        w->order.any_fence[scope] = true;
        EACH_LANE (l, mask)
            w->order.fence[scope][l] = time;
    }
}

void publish(struct warp *w, unsigned lane, uint64_t address)
{
    const struct block *b = w->block;
    const struct warp_order *o = &w->order;
    for (int scope = 0; scope < (is_shared(address) ? 1 : 2); scope++) {
        uint32_t time = o->fence[scope][lane];
        if (!time && !o->fenced[scope] && !b->order.fenced[scope])
            return;
        uint64_t audience = scope ? 0 : b->serial;
        knowledge old = read_notice(address, audience);
        knowledge k = before(w, 1U << lane, time, old);
        k = learn(k, b->serial, THE_BLOCK, b->order.fenced[scope]);
        k = learn(k, b->serial, A_WARP + w->index, o->fenced[scope]);
        if (k != old)
            post_notice(address, audience, k);
    }
}

void subscribe(struct warp *w, unsigned lane, uint64_t address)
{
    acquire(w, 1U << lane, read_notice(address, w->block->serial));
    acquire(w, 1U << lane, read_notice(address, 0));
}
