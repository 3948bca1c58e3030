// Tangled from the chapter sim-checks; edit that.
// Maps from parties to times, and the places where threads leave them.
#pragma once
#include "gpusim/base/base.h"
#include <pthread.h>

typedef uint32_t knowledge;                                // 0 is none
enum { A_WARP = 1024, THE_GATE = 2046, THE_BLOCK = 2047 }; // beside threads
enum { MOST_NODES = 1 << 24, BUCKET_BITS = 14 };

struct tree {
    struct tree_node *nodes;
    _Atomic uint32_t used;
    _Atomic bool any_notices;
    pthread_mutex_t lock;
    struct notice *_Atomic notices[1 << BUCKET_BITS];
};

void clear_tree(struct tree *);
knowledge join(struct tree *, knowledge, knowledge);
knowledge learn(struct tree *, knowledge, uint32_t serial, unsigned party,
                uint32_t time);
uint32_t time_of(const struct tree *, knowledge, uint32_t serial,
                 unsigned party);
knowledge read_notice(struct tree *, const void *place, uint64_t audience);
void post_notice(struct tree *, const void *place, uint64_t audience,
                 knowledge);

static inline bool is_full(const struct tree *t)
{
    return t->used >= MOST_NODES;
}
