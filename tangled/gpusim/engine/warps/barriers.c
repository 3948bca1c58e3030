// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/machine.h"

enum { SYNC, ARRIVE, POPC, AND, OR };

static void release_warp(struct warp *w, const struct barrier *barrier,
                         lanes mask)
{
    w->blocked &= ~mask;
    EACH_LANE (l, barrier->first->choice < POPC ? 0 : mask) {
        const struct instruction *in = place_of_lane(w, l) - 1;
        if (in->choice >= POPC)
            put(w, &in->op[0], l,
                in->choice == POPC  ? barrier->votes
                : in->choice == AND ? barrier->votes == barrier->threads
                                    : barrier->votes > 0);
    }
}

static void open_barrier(struct block *b, struct barrier *barrier)
{
    bool whole = true;
    for (unsigned i = 0; i < b->warp_count; i++)
        whole &= barrier->waiting[i] == b->warps[i].live;
    ANNOUNCE(b->launch, barrier_complete, b, barrier);
    if (whole)
        ANNOUNCE(b->launch, block_met, b);
    else
        ANNOUNCE(b->launch, opened, &barrier->gate);
    for (unsigned i = 0; i < b->warp_count; i++) {
        lanes mask = barrier->waiting[i];
        if (!whole && mask)
            ANNOUNCE(b->launch, passed, &b->warps[i], barrier->first, mask,
                     &barrier->gate);
        release_warp(&b->warps[i], barrier, mask);
        barrier->waiting[i] = barrier->arrived[i] = 0;
    }
    if (barrier->expected)
        barrier->gate = (struct gate){0};
    barrier->warps = barrier->threads = barrier->votes = 0;
    b->barriers_in_use &= ~(1U << (barrier - b->barriers));
}

static void count_warp(struct warp *w, struct barrier *barrier)
{
    lanes *arrived = &barrier->arrived[w->index];
    if (*arrived && *arrived == w->live) {
        if (barrier->expected)
            ANNOUNCE(w->launch, arrived, w, barrier->first, *arrived,
                     &barrier->gate);
        barrier->warps++, *arrived = 0;
    }
    if (barrier->expected ? 32 * barrier->warps >= barrier->expected
                          : barrier->warps >= w->block->live_warps)
        open_barrier(w->block, barrier);
}

void retry_barriers(struct warp *w)
{
    EACH_LANE (id, w->block->barriers_in_use)
        count_warp(w, &w->block->barriers[id]);
}

static void arrive(AT_WARP, lanes mask, unsigned id, unsigned expected)
{
    struct barrier *barrier = &w->block->barriers[id];
    if (!(w->block->barriers_in_use >> id & 1)) {
        w->block->barriers_in_use |= 1U << id;
        barrier->first = in, barrier->expected = expected;
        barrier->first_thread = 32 * w->index + FIRST_LANE(mask);
    }
    if (mask == w->live && !expected && in->choice == SYNC &&
        barrier->first == in &&
        barrier->warps + 1 < w->block->live_warps) { // the usual case
        barrier->waiting[w->index] = w->blocked = mask, w->running = false;
        barrier->warps++, barrier->threads += __builtin_popcount(mask);
        w->resting = 0;
        return;
    }
    if (barrier->first != in && !expected)
        ANNOUNCE(w->launch, barriers_differ, w, in, FIRST_LANE(mask), barrier);
    barrier->arrived[w->index] |= mask;
    barrier->threads += __builtin_popcount(mask);
    if (in->choice != ARRIVE) {
        barrier->waiting[w->index] |= mask;
        block_lanes(w, mask);
    }
    count_warp(w, barrier);
    reschedule(w);
}

static void at_barrier(AT_WARP, lanes mask)
{
    bool votes = in->choice >= POPC;
    const struct operand *o = &in->op[votes], *vote = &in->op[in->count - 1];
    unsigned lane = FIRST_LANE(mask), id = get(w, o, lane) % NAMED_BARRIERS;
    if (votes)
        w->block->barriers[id].votes +=
            __builtin_popcount(truth(w, vote) & mask);
    arrive(w, in, mask, id,
           in->count > (votes ? 3 : 1) ? get(w, o + 1, lane) : 0);
}

void meet_warpgroup(AT_WARP, lanes mask)
{
    ANNOUNCE(w->launch, awaited, w, in, mask, PRODUCTS, get(w, in->op, 0));
    arrive(w, in, mask, NAMED_BARRIERS + w->index / 4, 128);
}

void retry_cluster(struct cluster *c)
{
    if (!c->any_arrived)
        return;
    EACH_BLOCK (b, c)
        EACH_WARP (w, b)
            if (w->live & ~w->at_cluster)
                return;
    c->gate.phase++, c->any_arrived = false, c->changed = true;
    ANNOUNCE(c->blocks->launch, opened, &c->gate);
    EACH_BLOCK (b, c)
        EACH_WARP (w, b) {
            if (w->awaits_cluster)
                ANNOUNCE(w->launch, passed, w, w->code, w->awaits_cluster,
                         &c->gate);
            w->blocked &= ~w->awaits_cluster;
            w->at_cluster = w->awaits_cluster = 0;
        }
}

static void arrive_in_cluster(AT_WARP, lanes mask)
{
    struct cluster *c = w->block->cluster;
    ANNOUNCE(w->launch, arrived, w, in, mask, &c->gate);
    w->at_cluster |= mask, c->any_arrived = true;
    retry_cluster(c);
    reschedule(w);
}

static void await_cluster(AT_WARP, lanes mask)
{
    lanes early = mask & w->at_cluster;
    if (mask & ~early)
        ANNOUNCE(w->launch, passed, w, in, mask & ~early,
                 &w->block->cluster->gate);
    w->awaits_cluster |= early;
    block_lanes(w, early);
    reschedule(w);
}

static bool prepare(struct instruction *in)
{
    in->variant = begins(in->text, "bar.") || has(in, "aligned");
    return in->choice >= 0;
}

#define KINDS "sync arrive popc and or", prepare, .traits = HAS_BARRIERS
#define ORDERS "aligned release acquire relaxed"
// clang-format off
const struct opcode barrier_opcodes[] = {
    {"bar.red", "up", 1, 3, DECIDES, at_barrier, "cta", KINDS},
    {"barrier.red", "up", 1, 3, DECIDES, at_barrier, "aligned", KINDS},
    {"bar", .operands = 1, .run = at_barrier, "cta", KINDS},
    {"barrier", .operands = 1, .run = at_barrier, "cta aligned", KINDS},
    {"barrier.cluster.arrive", .run = arrive_in_cluster, ORDERS},
    {"barrier.cluster.wait", .run = await_cluster, ORDERS},
    {0}};
// clang-format on
