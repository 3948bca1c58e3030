// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/order/order.h"

static bool covers(const struct tree *t, knowledge k, struct moment m)
{
    if (m.warp == THE_GATE)
        return m.time < time_of(t, k, m.serial, THE_GATE);
    return k && (m.time < time_of(t, k, m.serial, THE_BLOCK) ||
                 m.time < time_of(t, k, m.serial, A_WARP + m.warp) ||
                 (m.lane >= 0 &&
                  m.time < time_of(t, k, m.serial, 32 * m.warp + m.lane)));
}

static lanes ordered_in_warp(const struct warp_order *own, struct moment m)
{
    if (m.time < own->all_met || (m.is_load && m.time < own->all_loaded))
        return ALL_LANES;
    if (m.lane < 0)
        return 0;
    return 1U << m.lane |
           (own->some_met ? WHERE(l, m.time < own->met[l][m.lane]) : 0);
}

bool is_ordered(OBSERVER, const struct warp *w, lanes mask, struct moment m,
                int kinds)
{
    const struct warp_order *own = NOTE(w);
    const struct block_order *block = NOTE(w->block);
    if (m.serial == (uint32_t)w->block->serial && m.warp != THE_GATE) {
        if (m.time < block->barrier)
            return true;
        mask &= m.warp == w->index ? ~ordered_in_warp(own, m) : mask;
    }
    for (int kind = 0; kind < kinds && mask; kind++) {
        if (covers(tree_of(o), block->known[kind], m))
            return true;
        for (lanes left = own->learnt[kind] ? mask : 0, alike; left;
             left &= ~alike) {
            knowledge k = own->known[kind][FIRST_LANE(left)];
            alike = WHERE(l, own->known[kind][l] == k);
            mask &= covers(tree_of(o), k, m) ? ~alike : mask;
        }
    }
    return !mask || is_full(tree_of(o));
}

uint32_t tick(struct warp_order *own)
{
    return ++own->clock;
}

knowledge pooled(OBSERVER, const struct warp *w, lanes mask, int kind)
{
    const struct warp_order *own = NOTE(w);
    knowledge all = 0;
    while (own->learnt[kind] && mask) {
        knowledge k = own->known[kind][FIRST_LANE(mask)];
        all = join(tree_of(o), all, k);
        mask &= WHERE(l, own->known[kind][l] != k);
    }
    return all;
}

void take_in(OBSERVER, struct warp *w, lanes mask, int kind, knowledge news)
{
    struct warp_order *own = NOTE(w);
    if (news && !own->learnt[kind])
        fill_words(own->known[kind], 0, ALL_LANES), own->learnt[kind] = true;
    for (lanes alike; news && mask; mask &= ~alike) {
        knowledge k = own->known[kind][FIRST_LANE(mask)];
        alike = mask & WHERE(l, own->known[kind][l] == k);
        fill_words(own->known[kind], join(tree_of(o), news, k), alike);
    }
}

static void block_began(OBSERVER, struct block *b)
{
    struct block_order *block = MADE_NOTE(b, sizeof *block);
    *block = (struct block_order){.barrier = 1};
    EACH_WARP (w, b) {
        struct warp_order *own = MADE_NOTE(w, sizeof *own);
        if (own->any_fence[0])
            memset(own->fence, 0, sizeof own->fence);
        memset(own, 0, offsetof(struct warp_order, fence));
        own->clock = 1;
    }
}

static void block_met(OBSERVER, struct block *b)
{
    struct block_order *block = NOTE(b);
    EACH_WARP (w, b) {
        uint32_t time = tick(NOTE(w));
        block->barrier = MAX(block->barrier, time);
    }
    EACH_WARP (w, b) {
        struct warp_order *own = NOTE(w);
        for (int kind = 0; kind < KINDS; own->learnt[kind++] = false)
            if (own->learnt[kind])
                block->known[kind] = join(tree_of(o), block->known[kind],
                                          pooled(o, w, ALL_LANES, kind));
        for (int scope = 0; scope < 2 && own->any_fence[scope]; scope++)
            block->fenced[scope] = block->barrier;
        own->clock = block->barrier, own->some_met = false;
    }
}

static void lanes_met(OBSERVER, AT_WARP, lanes mask)
{
    struct warp_order *own = NOTE(w);
    uint32_t time = tick(own), row[32] = {0};
    for (int kind = 0; kind < KINDS; kind++)
        if (own->learnt[kind])
            take_in(o, w, mask, kind, pooled(o, w, mask, kind));
    if (!(w->live & ~mask)) {
        own->all_met = time;
        for (int scope = 0; scope < 2; scope++)
            own->fenced[scope] = own->any_fence[scope] ? time : 0;
        return;
    }
    if (!own->some_met)
        memset(own->met, 0, sizeof own->met), own->some_met = true;
    EACH_LANE (l, mask)
        ALL_32 (other)
            row[other] =
                MAX(row[other], mask >> other & 1 ? time : own->met[l][other]);
    EACH_LANE (l, mask)
        memcpy(own->met[l], row, sizeof row);
}

static void exchanged(OBSERVER, AT_WARP, lanes mask,
                      UNUSED const uint32_t *from, UNUSED lanes absent)
{
    struct warp_order *own = NOTE(w);
    if (!(w->live & ~w->members[FIRST_LANE(mask)]))
        own->all_loaded = tick(own);
}

knowledge all_before(OBSERVER, const struct warp *w, lanes mask, uint32_t time,
                     knowledge k)
{
    struct tree *t = tree_of(o);
    const struct warp_order *own = NOTE(w);
    const struct block_order *block = NOTE(w->block);
    uint32_t serial = w->block->serial;
    k = join(t, join(t, k, block->known[ACQUIRED]),
             pooled(o, w, mask, ACQUIRED));
    k = learn(t, k, serial, THE_BLOCK, MIN(block->barrier, time));
    if (!(w->live & ~mask))
        return learn(t, k, serial, A_WARP + w->index, time);
    k = learn(t, k, serial, A_WARP + w->index, MIN(own->all_met, time));
    EACH_LANE (l, mask) {
        k = learn(t, k, serial, 32 * w->index + l, time);
        for (unsigned other = 0; own->some_met && other < 32; other++)
            k = learn(t, k, serial, 32 * w->index + other, own->met[l][other]);
    }
    return k;
}

static void gather_at(OBSERVER, struct gate *g, knowledge k)
{
    NOTE(g) = (NOTE(g) & ~(uint64_t)UINT32_MAX) | k;
}

static void arrived(OBSERVER, AT_WARP, lanes mask, struct gate *g)
{
    knowledge k = (knowledge)NOTE(g);
    for (int kind = SEEN_IN_BLOCK; kind < KINDS; kind++)
        k = join(tree_of(o), k, pooled(o, w, mask, kind));
    gather_at(o, g, all_before(o, w, mask, tick(NOTE(w)), k));
}

void promise(OBSERVER, struct gate *g, struct moment m)
{
    gather_at(
        o, g,
        learn(tree_of(o), (knowledge)NOTE(g), m.serial, THE_GATE, m.time + 1));
}

static void opened(OBSERVER, struct gate *g)
{
    NOTE(g) = (knowledge)NOTE(g) * 0x100000001U;
}

static void passed(OBSERVER, AT_WARP, lanes mask, struct gate *g)
{
    take_in(o, w, mask, ACQUIRED, NOTE(g) >> 32);
}

bool order_is_needed(OBSERVER, const struct launch *l)
{
    return !IS_OFF(SHARED_RACES) || !IS_OFF(GLOBAL_RACES) ||
           !IS_OFF(STREAM_RACES) ||
           (!IS_OFF(ASYNC_COPIES) && l->program->traits & HAS_ASYNC);
}

static void launch_began(OBSERVER, struct launch *l)
{
    const struct device *d = device_of(o);
    bool alone = d->queue == work_of(l);
    if (!tree_of(o)->nodes || (alone && (d->pending[0] == d->queue ||
                                         tree_of(o)->used > MOST_NODES / 16)))
        clear_tree(tree_of(o));
}

static void launch_ended(OBSERVER, struct launch *l)
{
    struct order *order = (struct order *)o;
    if (is_full(&order->tree) && !order->warned)
        say("gpusim: warning: kernel %s synchronises too often to follow, so "
            "some "
            "races may be missed",
            l->program->name);
    order->warned |= is_full(&order->tree);
}

struct observer *follow_order(struct device *d)
{
    return add_monitor(d, sizeof(struct order),
                       (struct monitor){{.wants = order_is_needed,
                                         .launch_began = launch_began,
                                         .launch_ended = launch_ended,
                                         .block_began = block_began,
                                         .strong_access = follow_flags,
                                         .fenced = follow_fence,
                                         .exchanged = exchanged,
                                         .lanes_met = lanes_met,
                                         .block_met = block_met,
                                         .arrived = arrived,
                                         .opened = opened,
                                         .passed = passed}});
}
