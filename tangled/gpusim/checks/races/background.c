// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/races/races.h"

void describe_background(struct probe *p)
{
    struct observer *o = p->o;
    const struct background *b = p->r->background;
    if (IS_OFF(ASYNC_COPIES))
        return;
    p->stamp.family = 1 + b->family;
    if (b->pending && b->gate) {
        if (!NOTE(b->gate))
            NOTE(b->gate) = ++((struct races *)o)->gates;
        p->stamp.gated = true, p->stamp.serial = NOTE(b->gate),
        p->stamp.time = b->gate->phase;
        promise(order_of(o), b->gate,
                (struct moment){p->stamp.serial, p->stamp.time});
    } else if (b->pending) {
        p->stamp.pending = true,
        p->stamp.time = ((struct warp_stamps *)NOTE(p->w))->commits;
    }
}

void keep_outstanding(const struct probe *p, const struct stamp *s,
                      uint32_t number)
{
    const struct observer *o = p->o;
    struct warp_stamps *own = NOTE(p->w);
    int owner = p->r->background->owner;
    struct outstanding x = {p->span->ledger, number,
                            owner < 0 ? p->w->live : 1U << owner,
                            s->family - 1};
    if (s->pending)
        APPEND(own->pending, own->pending_count) = x;
    else if (p->w->launch->cluster_size == 1)
        APPEND(p->span->gated, p->span->gated_count) = x;
}

void races_committed(OBSERVER, AT_WARP, lanes mask, enum family family)
{
    struct warp_stamps *own = NOTE(w);
    own->commits++;
    for (struct outstanding *x = own->pending;
         x < own->pending + own->pending_count; x++)
        x->age += x->family == family && x->lanes & mask;
}

void races_awaited(OBSERVER, AT_WARP, lanes mask, enum family family,
                   int64_t left)
{
    struct warp_stamps *own = NOTE(w);
    size_t kept = 0;
    bool only_reads = family == BULK_COPIES && has(in, "read");
    for (const struct outstanding *x = own->pending;
         x < own->pending + own->pending_count; x++) {
        struct stamp *s = stamp_at(x->ledger, x->number);
        if (s && (x->family != family || !(x->lanes & mask) || x->age <= left ||
                  (only_reads && s->use != LOAD)))
            own->pending[kept++] = *x;
        else if (s)
            s->time =
                ((const struct warp_order *)w->notes[order_of(o)->slot])->clock,
            s->pending = false;
    }
    own->pending_count = kept;
}

void races_entrusted(OBSERVER, AT_WARP, lanes mask, UNUSED struct gate *gate)
{
    races_awaited(o, w, in, mask, COPIES_IN, -1);
}

cell oldest_outstanding(OBSERVER, struct block *b)
{
    struct span *span = NOTE(b);
    cell oldest = UINT32_MAX;
    size_t kept = 0;
    for (const struct outstanding *x = span->gated;
         x < span->gated + span->gated_count; x++) {
        const struct stamp *s = stamp_at(x->ledger, x->number);
        if (s && !is_ordered(order_of(o), b->warps, 1,
                             (struct moment){s->serial, s->time, THE_GATE}, 1))
            oldest = MIN(oldest, 32 * x->number), span->gated[kept++] = *x;
    }
    span->gated_count = kept;
    EACH_WARP (w, b) {
        const struct warp_stamps *own = NOTE(w);
        for (const struct outstanding *x = own->pending;
             x < own->pending + own->pending_count; x++)
            oldest = x->ledger == span->ledger ? MIN(oldest, 32 * x->number)
                                               : oldest;
    }
    return oldest;
}
