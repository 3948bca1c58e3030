// Tangled from the chapter sim-checks; edit that.
// The order that barriers, fences and flags put upon accesses.
#pragma once
#include "gpusim/checks/checks.h"
#include "gpusim/checks/order/knowledge.h"

struct moment {
    uint32_t serial, time;
    unsigned warp; // or THE_GATE
    int lane;      // -1 for any
    bool is_load;
};

enum { ACQUIRED, SEEN_IN_BLOCK, SEEN_IN_GPU, KINDS };

struct warp_order {
    uint32_t clock, all_met; // when all its live lanes last met
    uint32_t all_loaded;     // when they last exchanged values
    const char *flag;        // where it last drew a ticket, or tried a lock
    // For the scopes of the block and the GPU: has any lane fenced, the last
    // meeting that followed a fence, and each lane's last fence.
    bool any_fence[2];
    uint32_t fenced[2];
    bool some_met, learnt[KINDS]; // are `met` and `known` in use?
    VECTOR uint32_t fence[2][32];
    knowledge known[KINDS][32];
    uint32_t met[32][32];
};

struct block_order {
    uint32_t barrier, fenced[2];
    knowledge known[KINDS];
};

struct order {
    struct monitor monitor;
    struct tree tree;
    bool warned;
};

static inline struct tree *tree_of(struct observer *o)
{
    return &((struct order *)o)->tree;
}

bool order_is_needed(struct observer *, const struct launch *);
// Is the moment before the present for all these lanes, by so many kinds?
bool is_ordered(struct observer *, const struct warp *, lanes, struct moment,
                int kinds);
// Whoever passes the gate, once it opens, will know of this moment.
void promise(struct observer *, struct gate *, struct moment);
bool drew_ticket(struct observer *, const struct block *, const char *place);

// Between the files of this observer.
uint32_t tick(struct warp_order *);
knowledge pooled(struct observer *, const struct warp *, lanes, int kind);
void take_in(struct observer *, struct warp *, lanes, int kind, knowledge);
knowledge all_before(struct observer *, const struct warp *, lanes,
                     uint32_t time, knowledge);
void follow_fence(struct observer *, AT_WARP, lanes);
void follow_flags(struct observer *, AT_WARP, const struct request *);
