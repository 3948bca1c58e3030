// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/order.h"
#include <pthread.h>
#include <stdatomic.h>

enum { MOST_NODES = 1 << 24 };

static struct node {
    uint64_t key; // of a branch: the bits above `bit`, which its keys share
    int bit;      // -1 for a leaf
    uint32_t time;
    knowledge sides[2];
} * nodes;
static _Atomic uint32_t used = 1;

bool knowledge_is_full(void)
{
    return used >= MOST_NODES;
}

static knowledge make(struct node n)
{
    knowledge k = knowledge_is_full() ? MOST_NODES : used++;
    if (k >= MOST_NODES)
        return 0;
    nodes[k] = n;
    return k;
}

static knowledge with_sides(knowledge a, knowledge b, knowledge left,
                            knowledge right)
{
    if (left == nodes[a].sides[0] && right == nodes[a].sides[1])
        return a;
    if (left == nodes[b].sides[0] && right == nodes[b].sides[1])
        return b;
    return make((struct node){nodes[a].key, nodes[a].bit, 0, {left, right}});
}

knowledge join(knowledge a, knowledge b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    const struct node *x = &nodes[a], *y = &nodes[b];
    if (x->bit < y->bit)
        return join(b, a);
    int differ = x->key == y->key ? -1 : 63 - __builtin_clzll(x->key ^ y->key);
    if (differ > x->bit) {
        bool high = x->key >> differ & 1;
        return make(
            (struct node){x->key, differ, 0, {high ? b : a, high ? a : b}});
    }
    if (x->bit < 0)
        return x->time >= y->time ? a : b;
    if (x->bit == y->bit)
        return with_sides(a, b, join(x->sides[0], y->sides[0]),
                          join(x->sides[1], y->sides[1]));
    bool right = y->key >> x->bit & 1;
    return with_sides(a, a, right ? x->sides[0] : join(x->sides[0], b),
                      right ? join(x->sides[1], b) : x->sides[1]);
}

static uint32_t time_of(knowledge k, uint64_t serial, unsigned party)
{
    uint64_t key = serial << 11 | party;
    while (k && nodes[k].bit >= 0)
        k = nodes[k].sides[key >> nodes[k].bit & 1];
    return k && nodes[k].key == key ? nodes[k].time : 0;
}

bool covers(knowledge k, stamp s)
{
    return TIME_OF(s) < time_of(k, SERIAL_OF(s), THE_BLOCK) ||
           TIME_OF(s) < time_of(k, SERIAL_OF(s), A_WARP + THREAD_OF(s) / 32) ||
           TIME_OF(s) < time_of(k, SERIAL_OF(s), THREAD_OF(s));
}

knowledge learn(knowledge k, uint64_t serial, unsigned party, uint32_t time)
{
    if (time <= time_of(k, serial, party))
        return k;
    return join(k, make((struct node){serial << 11 | party, -1, time, {0, 0}}));
}

static struct notice {
    uint64_t address, serial;
    _Atomic knowledge knowledge;
    struct notice *next;
} * _Atomic notices[1 << 14];
static _Atomic bool any_notices;

static struct notice *_Atomic *bucket(uint64_t address, uint64_t serial)
{
    return &notices[(address + (serial << 32)) * 0x9e3779b97f4a7c15U >> 50];
}

static struct notice *find_notice(uint64_t address, uint64_t serial)
{
    struct notice *n = any_notices ? *bucket(address, serial) : NULL;
    while (n && (n->address != address || n->serial != serial))
        n = n->next;
    return n;
}

knowledge read_notice(uint64_t address, uint64_t serial)
{
    const struct notice *n = find_notice(address, serial);
    return n ? n->knowledge : 0;
}

void post_notice(uint64_t address, uint64_t serial, knowledge k)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    struct notice *n = find_notice(address, serial);
    if (!n) {
        n = zeroed(1, sizeof *n);
        n->address = address, n->serial = serial,
        n->next = *bucket(address, serial);
        *bucket(address, serial) = n;
        any_notices = true;
    }
    n->knowledge = join(n->knowledge, k);
    pthread_mutex_unlock(&lock);
}

void forget_knowledge(void)
{
    nodes = nodes ? nodes : reserve(MOST_NODES * sizeof *nodes);
    used = 1;
    for (size_t i = 0; any_notices && i < COUNT_OF(notices); i++)
        for (struct notice *n; (n = notices[i]); free(n))
            notices[i] = n->next;
    any_notices = false;
}
