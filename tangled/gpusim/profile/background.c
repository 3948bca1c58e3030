// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"

struct gate_times {
    float coming, opened;
};
#define TIMES(gate) ((struct gate_times *)&NOTE(gate))

static void wait_until(struct stopwatch *s, double time)
{
    s->share->tallies[s->now].of[STALLED] += MAX(time - s->busy, 0);
    s->busy = MAX(s->busy, time), s->floor = MAX(s->floor, time);
}

static void committed(OBSERVER, AT_WARP, UNUSED lanes mask, enum family family)
{
    struct queue *q = &((struct stopwatch *)NOTE(w))->queues[family];
    q->groups[q->count++ % COUNT_OF(q->groups)] = q->done;
}

static void awaited(OBSERVER, AT_WARP, UNUSED lanes mask, enum family family,
                    int64_t left)
{
    struct stopwatch *s = NOTE(w);
    const struct queue *q = &s->queues[family];
    if (left < 0)
        wait_until(s, q->done);
    else if (left < q->count && left < (int)COUNT_OF(q->groups))
        wait_until(s, q->groups[(q->count - 1 - left) % COUNT_OF(q->groups)] +
                          (family == PRODUCTS ? PRODUCT_WAIT : 0));
}

static void expect_at(OBSERVER, struct gate *gate, double time)
{
    TIMES(gate)->coming = MAX(TIMES(gate)->coming, (float)time);
}

static void arrived(OBSERVER, AT_WARP, UNUSED lanes mask, struct gate *gate)
{
    const struct stopwatch *s = NOTE(w);
    if (!s->launch->costs[in - w->code].meets)
        expect_at(o, gate, s->busy);
}

static void entrusted(OBSERVER, AT_WARP, UNUSED lanes mask, struct gate *gate)
{
    expect_at(o, gate, ((struct stopwatch *)NOTE(w))->queues[COPIES_IN].done);
}

static void moved_in_bulk(OBSERVER, AT_WARP, const struct request *r, bool echo)
{
    struct stopwatch *s = NOTE(w);
    struct queue *q = &s->queues[BULK_COPIES];
    q->done = MAX(q->done + BULK_CYCLES,
                  s->busy + BULK_WAIT + profile_bulk(s, r, echo));
    if (r->background->gate)
        expect_at(o, r->background->gate, q->done);
}

static void opened(OBSERVER, struct gate *gate)
{
    *TIMES(gate) = (struct gate_times){0, TIMES(gate)->coming};
}

static void passed(OBSERVER, AT_WARP, UNUSED lanes mask, struct gate *gate)
{
    struct stopwatch *s = NOTE(w);
    s->polling = NULL;
    wait_until(s, TIMES(gate)->opened);
}

void follow_background(struct observer *o)
{
    o->committed = committed, o->awaited = awaited, o->arrived = arrived;
    o->entrusted = entrusted, o->moved_in_bulk = moved_in_bulk;
    o->opened = opened, o->passed = passed;
}
