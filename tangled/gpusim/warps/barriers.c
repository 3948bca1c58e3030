// Tangled from the chapter sim-warps; edit that.
#include "gpusim/memory/unset.h"
#include "gpusim/warps/machine.h"

enum { SYNC, ARRIVE, POPC, AND, OR };
static const char advice[] =
    "every thread of the block must reach the same __syncthreads(): move it "
    "out "
    "of the condition, or give every thread the same number of turns";

static bool leads_to(const struct program *p, const struct instruction *from,
                     const struct instruction *to, bool *seen)
{
    for (; from != to; from++) {
        if (seen[from - p->code] || from->rank > to->rank || !from->routine)
            return false;
        seen[from - p->code] = true;
        const struct instruction *target = &p->code[from->target];
        if (from->run == branch && target->rank > from->rank &&
            leads_to(p, target, to, seen))
            return true;
        if ((from->run == branch || from->run == leave) && !from->guarded)
            return false;
    }
    return true;
}

static void check_bypass(struct block *b, const struct barrier *barrier)
{
    const struct program *p = b->launch->program;
    uint32_t innocent = 0;
    for (struct warp *w = b->warps; w < b->warps + b->warp_count; w++)
        EACH_LANE (l, ~w->live) {
            const struct instruction *store = &p->code[w->last_store[l]];
            if (!w->last_store[l] || w->last_store[l] == innocent)
                continue;
            bool *seen = zeroed(p->length + 1, sizeof *seen);
            if (leads_to(p, barrier->first, store, seen))
                fault(w, barrier->first, l,
                      "it went round this barrier, where %s waits, and went on "
                      "to %s\n%s",
                      thread_name(b->launch, barrier->first_thread),
                      site_name(store->site), advice);
            free(seen);
            innocent = w->last_store[l];
        }
}

static void check_ended(struct block *b, const struct barrier *barrier)
{
    for (struct warp *w = b->warps; w < b->warps + b->warp_count; w++) {
        unsigned lane = ~w->live ? FIRST_LANE(~w->live) : 32;
        if (lane == 32 || 32 * w->index + lane >= b->launch->threads)
            continue;
        if (!one_line && barrier->first->variant &&
            binds_every_thread(b->launch->program, barrier->first))
            fault(w, barrier->first, lane,
                  "it went round this barrier, where %s waits, and ended\n%s",
                  thread_name(b->launch, barrier->first_thread), advice);
        return;
    }
}

static void release_warp(struct warp *w, const struct barrier *barrier,
                         lanes mask)
{
    w->blocked &= ~mask;
    if (barrier->first->choice < POPC)
        return;
    EACH_LANE (l, mask) {
        const struct instruction *in = &w->code[w->pc[l] - 1];
        if (in->choice >= POPC)
            put(w, &in->op[0], l,
                in->choice == POPC  ? barrier->votes
                : in->choice == AND ? barrier->votes == barrier->threads
                                    : barrier->votes > 0);
    }
}

static void try_to_open(struct block *b, struct barrier *barrier)
{
    unsigned complete = barrier->warps, waiting = 0;
    for (unsigned i = 0; i < b->warp_count; i++)
        waiting += b->warps[i].live && barrier->waiting[i] == b->warps[i].live;
    if (barrier->expected ? 32 * complete < barrier->expected
                          : complete < b->live_warps)
        return;
    bool whole = waiting == b->live_warps;
    if (!barrier->expected && !settings.off[BARRIERS])
        check_bypass(b, barrier), check_ended(b, barrier);
    if (whole)
        order_block(b);
    for (unsigned i = 0; i < b->warp_count; i++) {
        struct warp *w = &b->warps[i];
        if (!whole)
            acquire(w, barrier->waiting[i], barrier->knowledge);
        else
            memset(w->last_store, 0, sizeof w->last_store);
        release_warp(w, barrier, barrier->waiting[i]);
    }
    *barrier = (struct barrier){0};
}

static void count_warp(struct warp *w, struct barrier *barrier)
{
    lanes *arrived = &barrier->arrived[w->index];
    if (*arrived && *arrived == w->live) {
        if (barrier->expected)
            barrier->knowledge = join(barrier->knowledge, release(w, *arrived));
        barrier->warps++, *arrived = 0;
    }
    if (barrier->warps >=
        (barrier->expected ? barrier->expected / 32 : w->block->live_warps))
        try_to_open(w->block, barrier);
}

void retry_barriers(struct warp *w)
{
    for (int i = 0; i < ALL_BARRIERS; i++)
        if (w->block->barriers[i].first)
            count_warp(w, &w->block->barriers[i]);
}

static void arrive(struct warp *w, const struct instruction *in, lanes mask,
                   unsigned id, unsigned expected)
{
    struct barrier *barrier = &w->block->barriers[id];
    if (!barrier->first) {
        barrier->first = in, barrier->expected = expected;
        barrier->first_thread = 32 * w->index + FIRST_LANE(mask);
    }
    if (barrier->first != in && !expected && in->variant &&
        !settings.off[BARRIERS])
        fault(w, in, FIRST_LANE(mask),
              "it waits at this barrier, and %s at another (%s)\n%s",
              thread_name(w->block->launch, barrier->first_thread),
              site_name(barrier->first->site), advice);
    barrier->arrived[w->index] |= mask;
    barrier->threads += __builtin_popcount(mask);
    if (in->choice != ARRIVE) {
        barrier->waiting[w->index] |= mask;
        block_lanes(w, mask);
    }
    count_warp(w, barrier);
    reschedule(w);
}

static void at_barrier(struct warp *w, const struct instruction *in, lanes mask)
{
    bool votes = in->choice >= POPC;
    const struct operand *o = &in->op[votes], *vote = &in->op[in->count - 1];
    unsigned lane = FIRST_LANE(mask), id = get(w, o, lane) % NAMED_BARRIERS;
    if (votes) {
        require_set(w, in, vote, mask, "is voted on");
        w->block->barriers[id].votes +=
            __builtin_popcount(truth(w, vote) & mask);
        mark_set(w, &in->op[0], mask);
    }
    arrive(w, in, mask, id,
           in->count > (votes ? 3 : 1) ? get(w, o + 1, lane) : 0);
}

void meet_warpgroup(struct warp *w, const struct instruction *in, lanes mask)
{
    arrive(w, in, mask, NAMED_BARRIERS + w->index / 4, 128);
}

static bool prepare(struct instruction *in)
{
    const char *line = settings.ignored_barrier, *name = site_name(in->site);
    in->variant = begins(in->text, "bar.") || has(in, "aligned");
    if (has(in, "cluster"))
        in->choice = has(in, "wait") ? SYNC : -1;
    if (in->choice < 0 ||
        (line && in->choice == SYNC &&
         (same(name, line) ||
          (ends(name, line) && name[strlen(name) - strlen(line) - 1] == '/'))))
        in->run = rejoin;
    return true;
}

#define KINDS "sync arrive popc and or"
// clang-format off
const struct opcode barrier_opcodes[] = {
    {"bar.red", "up", 1, 3, .run = at_barrier, "cta", KINDS, prepare},
    {"barrier.red", "up", 1, 3, .run = at_barrier, "aligned", KINDS, prepare},
    {"bar", .operands = 1, .run = at_barrier, "cta", KINDS, prepare},
    {"barrier", .operands = 1, .run = at_barrier, "cta aligned", KINDS,
     prepare},
    {"barrier.cluster", .run = at_barrier,
     "arrive wait aligned release acquire relaxed", .prepare = prepare},
    {0}};
// clang-format on
