// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/order/knowledge.h"

struct tree_node {
    uint64_t key; // of a branch: the bits above `bit`, which its keys share
    int bit;      // -1 for a leaf
    uint32_t time;
    knowledge sides[2];
};

static knowledge make(struct tree *t, struct tree_node n)
{
    knowledge k = is_full(t) ? MOST_NODES : t->used++;
    if (k >= MOST_NODES)
        return 0;
    t->nodes[k] = n;
    return k;
}

static knowledge with_sides(struct tree *t, knowledge a, knowledge b,
                            knowledge left, knowledge right)
{
    const struct tree_node *x = &t->nodes[a], *y = &t->nodes[b];
    if (left == x->sides[0] && right == x->sides[1])
        return a;
    if (left == y->sides[0] && right == y->sides[1])
        return b;
    return make(t, (struct tree_node){x->key, x->bit, 0, {left, right}});
}

knowledge join(struct tree *t, knowledge a, knowledge b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    const struct tree_node *x = &t->nodes[a], *y = &t->nodes[b];
    if (x->bit < y->bit)
        return join(t, b, a);
    int differ = x->key == y->key ? -1 : 63 - __builtin_clzll(x->key ^ y->key);
    if (differ > x->bit) {
        bool high = x->key >> differ & 1;
        return make(t, (struct tree_node){
                           x->key, differ, 0, {high ? b : a, high ? a : b}});
    }
    if (x->bit < 0)
        return x->time >= y->time ? a : b;
    if (x->bit == y->bit)
        return with_sides(t, a, b, join(t, x->sides[0], y->sides[0]),
                          join(t, x->sides[1], y->sides[1]));
    bool right = y->key >> x->bit & 1;
    return with_sides(t, a, a, right ? x->sides[0] : join(t, x->sides[0], b),
                      right ? join(t, x->sides[1], b) : x->sides[1]);
}

uint32_t time_of(const struct tree *t, knowledge k, uint32_t serial,
                 unsigned party)
{
    uint64_t key = (uint64_t)serial << 11 | party;
    while (k && t->nodes[k].bit >= 0)
        k = t->nodes[k].sides[key >> t->nodes[k].bit & 1];
    return k && t->nodes[k].key == key ? t->nodes[k].time : 0;
}

knowledge learn(struct tree *t, knowledge k, uint32_t serial, unsigned party,
                uint32_t time)
{
    if (!time || time <= time_of(t, k, serial, party))
        return k;
    return join(
        t, k,
        make(t, (struct tree_node){(uint64_t)serial << 11 | party, -1, time}));
}

struct notice {
    const void *place;
    uint64_t audience;
    _Atomic knowledge knowledge;
    struct notice *next;
};

static struct notice *_Atomic *bucket(struct tree *t, const void *place,
                                      uint64_t audience)
{
    uint64_t hash = ((uintptr_t)place + (audience << 32)) * 0x9e3779b97f4a7c15U;
    return &t->notices[hash >> (64 - BUCKET_BITS)];
}

static struct notice *find_notice(struct tree *t, const void *place,
                                  uint64_t audience)
{
    struct notice *n = *bucket(t, place, audience);
    while (n && (n->place != place || n->audience != audience))
        n = n->next;
    return n;
}

knowledge read_notice(struct tree *t, const void *place, uint64_t audience)
{
    const struct notice *n = find_notice(t, place, audience);
    return n ? n->knowledge : 0;
}

void post_notice(struct tree *t, const void *place, uint64_t audience,
                 knowledge k)
{
    pthread_mutex_lock(&t->lock);
    struct notice *n = find_notice(t, place, audience);
    if (!n) {
        n = zeroed(1, sizeof *n);
        n->place = place, n->audience = audience,
        n->next = *bucket(t, place, audience);
        *bucket(t, place, audience) = n;
        t->any_notices = true;
    }
    n->knowledge = join(t, n->knowledge, k);
    pthread_mutex_unlock(&t->lock);
}

void clear_tree(struct tree *t)
{
    if (!t->nodes)
        t->nodes = reserve(MOST_NODES * sizeof *t->nodes),
        pthread_mutex_init(&t->lock, NULL);
    t->used = 1;
    for (size_t i = 0; t->any_notices && i < COUNT_OF(t->notices); i++)
        for (struct notice *n; (n = t->notices[i]); free(n))
            t->notices[i] = n->next;
    t->any_notices = false;
}
