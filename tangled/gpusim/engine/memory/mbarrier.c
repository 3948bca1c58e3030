// Tangled from the chapter sim-memory; edit that.
#include "gpusim/engine/copies.h"

static struct mbarrier *locate(AT_LANE, uint64_t address, enum use use)
{
    struct request r;
    uint64_t zeros[32] = {0};
    blank_request(&r, use, 8, PLAIN);
    r.left = 1U << lane, r.address[lane] = generic(SHARED, address);
    r.values = (char *)zeros, r.pitch = 8;
    if (!next_piece(w, in, &r))
        fault(w, in, lane, "its mbarrier is outside shared memory");
    ANNOUNCE(w->launch, written, w, in, &r);
    struct block *b = r.buffer->block;
    uint32_t place = r.buffer->base + r.offset[lane];
    for (size_t i = 0; i < b->mbarrier_count; i++)
        if (b->mbarriers[i]->address == place)
            return b->mbarriers[i];
    if (use != STORE)
        fault(w, in, lane,
              "it uses an uninitialised mbarrier\nhave one thread set it "
              "up, then call %s",
              b == w->block ? "__syncthreads()" : "cluster.sync()");
    struct mbarrier made = {.block = b, place, b->mbarrier_count};
    return APPEND(b->mbarriers, b->mbarrier_count) =
               copy_of(&made, sizeof made);
}

struct mbarrier *find_mbarrier(AT_LANE, uint64_t address)
{
    return locate(w, in, lane, address, UPDATE);
}

static uint64_t address_in(AT_LANE)
{
    return get(w, in->address, lane) + in->address->offset;
}

// Those of the lanes that name the same mbarrier as their first.
static lanes alike(AT_WARP, lanes mask)
{
    const struct operand *o = in->address;
    unsigned first = FIRST_LANE(mask);
    return mask &
           (o->bytes == 8 ? WHERE(l, longs(w, o)[l] == longs(w, o)[first])
                          : WHERE(l, words(w, o)[l] == words(w, o)[first]));
}

static void set_up(AT_WARP, lanes mask)
{
    EACH_LANE (l, mask) {
        struct mbarrier *m = locate(w, in, l, address_in(w, in, l), STORE);
        m->expected = m->pending = (uint32_t)get(w, &in->op[1], l);
        m->bytes = 0, m->gate = (struct gate){0};
    }
}

void count_bytes(struct warp *w, struct mbarrier *m, int64_t more_to_come)
{
    m->bytes += more_to_come;
    note_change(w, NULL);
    if (m->pending == 0 && m->bytes == 0) {
        m->gate.phase++, m->pending = m->expected;
        ANNOUNCE(w->launch, opened, &m->gate);
    }
}

static void arrive(AT_WARP, lanes mask)
{
    bool bytes = has(in, "expect_tx"), drops = has(in, "arrive_drop");
    for (lanes some; mask; mask &= ~some) {
        unsigned first = FIRST_LANE(some = alike(w, in, mask));
        struct mbarrier *m =
            find_mbarrier(w, in, first, address_in(w, in, first));
        ANNOUNCE(w->launch, arrived, w, in, some, &m->gate);
        EACH_LANE (l, some) {
            int64_t given = in->count > 2 ? (uint32_t)get(w, &in->op[2], l) : 1;
            put(w, &in->op[0], l, m->gate.phase);
            m->pending -= bytes ? 1 : given;
            m->expected -= drops ? (bytes ? 1 : given) : 0;
            count_bytes(w, m, bytes ? given : 0);
        }
    }
}

static void promise_or_deliver(AT_WARP, lanes mask)
{
    EACH_LANE (l, mask)
        count_bytes(w, find_mbarrier(w, in, l, address_in(w, in, l)),
                    (has(in, "expect_tx") ? 1 : -1) *
                        (int64_t)(uint32_t)get(w, &in->op[1], l));
}

static void arrive_after_copies(AT_WARP, lanes mask)
{
    for (lanes some; mask; mask &= ~some) {
        unsigned first = FIRST_LANE(some = alike(w, in, mask));
        struct mbarrier *m =
            find_mbarrier(w, in, first, address_in(w, in, first));
        ANNOUNCE(w->launch, entrusted, w, in, some, &m->gate);
        ANNOUNCE(w->launch, arrived, w, in, some, &m->gate);
        for (int n = has(in, "noinc") ? __builtin_popcount(some) : 0; n > 0;
             n--)
            m->pending--, count_bytes(w, m, 0);
    }
}

static void test(AT_WARP, lanes mask)
{
    for (lanes some; mask; mask &= ~some) {
        unsigned first = FIRST_LANE(some = alike(w, in, mask));
        struct mbarrier *m =
            find_mbarrier(w, in, first, address_in(w, in, first));
        lanes over = 0;
        EACH_LANE (l, some) {
            uint64_t differs = m->gate.phase ^ get(w, &in->op[2], l);
            over |= (lanes)(in->variant ? differs & 1 : differs != 0) << l;
        }
        set_truth(w, &in->op[0], over, some);
        if (over)
            ANNOUNCE(w->launch, passed, w, in, over, &m->gate);
    }
}

static bool addressed(struct instruction *in)
{
    return in->address;
}

static bool prepare_test(struct instruction *in)
{
    in->variant = has(in, "parity"), in->use = STRONG_LOAD;
    return in->address;
}

#define PLACES "shared shared::cta shared::cluster cta cluster relaxed "
// NOLINTBEGIN(bugprone-macro-parentheses): strings are joined
#define ROW(name, results, operands, function, more)                      \
    {                                                                     \
        name, "b", results, operands, .run = function, PLACES more, NULL, \
                                      addressed                           \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define ARRIVAL "release expect_tx noComplete"
// clang-format off
const struct opcode mbarrier_opcodes[] = {
    ROW("mbarrier.init", 0, 2, set_up, ""),
    ROW("mbarrier.inval", 0, 1, nothing, ""),
    ROW("mbarrier.arrive", 1, 2, arrive, ARRIVAL),
    ROW("mbarrier.arrive_drop", 1, 2, arrive, ARRIVAL),
    ROW("mbarrier.expect_tx", 0, 2, promise_or_deliver, ""),
    ROW("mbarrier.complete_tx", 0, 2, promise_or_deliver, ""),
    ROW("cp.async.mbarrier.arrive", 0, 1, arrive_after_copies, "noinc"),
    {"mbarrier", "b", 1, 3, .run = test,
     PLACES "test_wait try_wait parity acquire", .prepare = prepare_test},
    {0}};
// clang-format on
