// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/order/order.h"

struct clusters {
    struct monitor monitor;
    struct observer *order;
};

struct visit {
    struct warp *warp;
    const struct instruction *in;
    struct moment moment;
};

static _Noreturn void report(AT_LANE, const struct block *owner)
{
    fault(w, in, lane,
          "it uses the shared memory of %s, which may have ended by then\nkeep "
          "that "
          "block alive: call cluster.sync() after the last such access, before "
          "any "
          "block returns",
          block_name(w->launch, owner->number));
}

static void accessed(OBSERVER, AT_WARP, const struct request *r)
{
    const struct block *owner = r->buffer->block;
    if (!owner || owner == w->block)
        return;
    if (!owner->live_warps)
        report(w, in, FIRST_LANE(r->lanes), owner);
    const struct warp_order *own =
        w->notes[((struct clusters *)o)->order->slot];
    if (own && r->role != PLAIN && !r->background)
        ((struct visit *)NOTE(
            owner))[w->block->rank * owner->warp_count + w->index] =
            (struct visit){w,
                           in,
                           {w->block->serial, own->clock, w->index,
                            (int)FIRST_LANE(r->lanes)}};
}

static void block_began(OBSERVER, struct block *b)
{
    size_t bytes = sizeof(struct visit) * b->cluster->size * b->warp_count;
    memset(MADE_NOTE(b, bytes), 0, bytes);
}

static void block_ended(OBSERVER, struct block *b)
{
    const struct visit *v = NOTE(b);
    for (unsigned i = 0; i < b->cluster->size * b->warp_count; i++, v++) {
        bool known = !v->warp;
        EACH_WARP (w, b)
            for (unsigned l = 0; l < 32 && !known; l++)
                known = is_ordered(((struct clusters *)o)->order, w, 1U << l,
                                   v->moment, KINDS);
        if (!known)
            report(v->warp, v->in, v->moment.lane, b);
    }
}

static bool spans_blocks(OBSERVER, const struct launch *l)
{
    return l->cluster_size > 1 && l->program->traits & SPANS_BLOCKS &&
           !IS_OFF(ADDRESSES);
}

void check_clusters(struct device *d, struct observer *order)
{
    struct clusters *c =
        add_monitor(d, sizeof *c,
                    (struct monitor){{.wants = spans_blocks,
                                      .block_began = block_began,
                                      .block_ended = block_ended,
                                      .read = accessed,
                                      .written = accessed}});
    c->order = order;
}
