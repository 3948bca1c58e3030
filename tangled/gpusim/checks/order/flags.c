// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/order/order.h"

// 1 for the block alone, and 2 for the whole GPU as well.
static int scopes_of(AT_WARP)
{
    bool narrow = in->scope == IN_BLOCK ||
                  (in->scope == IN_CLUSTER && w->launch->cluster_size == 1);
    return narrow ? 1 : 2;
}

static void note_fence(struct warp_order *own, lanes mask, int scopes)
{
    uint32_t time = tick(own);
    for (int scope = 0; scope < scopes; scope++)
        own->any_fence[scope] = true, fill_words(own->fence[scope], time, mask);
}

void follow_fence(OBSERVER, AT_WARP, lanes mask)
{
    const struct block_order *block = NOTE(w->block);
    struct warp_order *own = NOTE(w);
    for (int scope = 0; in->acquires && scope < scopes_of(w, in); scope++) {
        int kind = SEEN_IN_BLOCK + scope;
        take_in(o, w, mask, ACQUIRED, block->known[kind]);
        EACH_LANE (l, own->learnt[kind] ? mask : 0)
            take_in(o, w, 1U << l, ACQUIRED, own->known[kind][l]);
    }
    if (in->releases)
        note_fence(own, mask, scopes_of(w, in));
}

static void publish(OBSERVER, const struct warp *w, unsigned lane,
                    const char *place, int scopes)
{
    struct tree *t = tree_of(o);
    const struct warp_order *own = NOTE(w);
    const struct block_order *block = NOTE(w->block);
    for (int scope = 0; scope < scopes; scope++) {
        uint32_t time = own->fence[scope][lane], serial = w->block->serial;
        if (!time && !own->fenced[scope] && !block->fenced[scope])
            return;
        uint64_t audience = scope ? 0 : w->block->serial;
        knowledge old = read_notice(t, place, audience);
        knowledge k = all_before(o, w, 1U << lane, time, old);
        k = learn(t, k, serial, THE_BLOCK, block->fenced[scope]);
        k = learn(t, k, serial, A_WARP + w->index, own->fenced[scope]);
        if (k != old)
            post_notice(t, place, audience, k);
    }
}

static void subscribe(OBSERVER, AT_LANE, const char *place)
{
    for (int scope = 0; scope < 2; scope++) {
        bool acquires = in->acquires && scope < scopes_of(w, in);
        take_in(o, w, 1U << lane, acquires ? ACQUIRED : SEEN_IN_BLOCK + scope,
                read_notice(tree_of(o), place, scope ? 0 : w->block->serial));
    }
}

void follow_flags(OBSERVER, AT_WARP, const struct request *r)
{
    struct warp_order *own = NOTE(w);
    const struct block_order *block = NOTE(w->block);
    const char *data = r->buffer->data + r->origin;
    bool writes = r->use >= UPDATE,
         reads = r->use <= UPDATE && (in->uses || !writes);
    if (writes && in->releases)
        note_fence(own, r->lanes, scopes_of(w, in));
    bool fenced = own->any_fence[0] || block->fenced[0];
    if (writes && reads && (in->uses & STEERS || fenced))
        own->flag = data + r->offset[LAST_LANE(r->lanes)];
    int scopes = is_global(r->buffer) || w->launch->cluster_size > 1 ? 2 : 1;
    EACH_LANE (l, writes && fenced ? r->lanes : 0)
        publish(o, w, l, data + r->offset[l], scopes);
    EACH_LANE (l, reads && tree_of(o)->any_notices ? r->lanes : 0)
        subscribe(o, w, in, l, data + r->offset[l]);
}

bool drew_ticket(OBSERVER, const struct block *b, const char *place)
{
    EACH_WARP (w, b)
        if (((const struct warp_order *)NOTE(w))->flag == place)
            return true;
    return false;
}
