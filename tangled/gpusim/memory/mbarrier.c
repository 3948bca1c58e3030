// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/copies.h"
#include "gpusim/memory/unset.h"

static struct mbarrier *locate(AT_LANE, const struct operand *o, enum use use)
{
    struct block *b = w->block;
    struct request r;
    begin_request(&r, w, o, SHARED, use, 8, 1U << lane);
    if (use == STORE) {
        struct payload zero = {{0}, {[0 ... 7] = SET}};
        write_lane(w, in, lane, GENERIC, r.address[lane], 8, &zero);
    } else if (next_piece(w, in, &r)) {
        note_piece(w, in, &r, false);
    }
    for (size_t i = 0; i < b->mbarrier_count; i++)
        if (b->mbarriers[i].address == r.address[lane])
            return &b->mbarriers[i];
    if (use != STORE)
        fault(w, in, lane,
              "it uses an uninitialised mbarrier\nhave one thread set it "
              "up, then call __syncthreads()");
    APPEND(b->mbarriers, b->mbarrier_count) =
        (struct mbarrier){.address = r.address[lane]};
    return &b->mbarriers[b->mbarrier_count - 1];
}

struct mbarrier *find_mbarrier(AT_LANE, const struct operand *o)
{
    return locate(w, in, lane, o, UPDATE);
}

static void set_up(AT_WARP, lanes mask)
{
    EACH_LANE (l, mask) {
        struct mbarrier *m = locate(w, in, l, &in->op[0], STORE);
        m->expected = m->pending = (uint32_t)get(w, &in->op[1], l);
        m->bytes = m->phase = m->gathered = m->released = 0;
    }
}

static void settle(struct warp *w, struct mbarrier *m)
{
    if (m->pending == 0 && m->bytes == 0) {
        m->phase++, m->pending = m->expected, m->released = m->gathered;
        w->changed = w->block->changed = true;
    }
}

static void arrive(AT_WARP, lanes mask)
{
    bool bytes = has(in, "expect_tx");
    knowledge k = release(w, mask);
    EACH_LANE (l, mask) {
        struct mbarrier *m = find_mbarrier(w, in, l, &in->op[1]);
        int64_t given = in->count > 2 ? (uint32_t)get(w, &in->op[2], l) : 1;
        put(w, &in->op[0], l, m->phase);
        m->gathered = join(m->gathered, k);
        m->bytes += bytes ? given : 0, m->pending -= bytes ? 1 : given;
        m->expected -= has(in, "arrive_drop") ? (bytes ? 1 : given) : 0;
        settle(w, m);
    }
    mark_set(w, &in->op[0], mask);
    w->changed = w->block->changed = true;
}

static void count_bytes(AT_WARP, lanes mask)
{
    EACH_LANE (l, mask) {
        struct mbarrier *m = find_mbarrier(w, in, l, &in->op[0]);
        m->bytes += (has(in, "expect_tx") ? 1 : -1) *
                    (int64_t)(uint32_t)get(w, &in->op[1], l);
        settle(w, m);
    }
}

static void arrive_after_copies(AT_WARP, lanes mask)
{
    finish_groups(w, mask, -1);
    knowledge k = release(w, mask);
    EACH_LANE (l, mask) {
        struct mbarrier *m = find_mbarrier(w, in, l, &in->op[0]);
        m->gathered = join(m->gathered, k);
        if (has(in, "noinc"))
            m->pending--, settle(w, m);
    }
}

static void land_copies(struct warp *w, struct mbarrier *m)
{
    const struct copy *end = m->copies.list + m->copies.count;
    for (const struct copy *c = m->copies.list; c < end; c++) {
        finish_copy(c);
        m->bytes -= c->bytes;
        if (c + 1 == end || c[1].warp != c->warp || c[1].lane != c->lane)
            m->gathered = join(m->gathered, release(c->warp, 1U << c->lane));
    }
    m->copies.count = 0;
    settle(w, m);
}

static void test(AT_WARP, lanes mask)
{
    struct mbarrier *m = NULL;
    uint64_t last = 0;
    EACH_LANE (l, mask) {
        if (!m || get(w, &in->op[1], l) != last)
            m = find_mbarrier(w, in, l, &in->op[1]),
            last = get(w, &in->op[1], l);
        if (m->copies.count)
            land_copies(w, m);
        uint64_t differs = m->phase ^ get(w, &in->op[2], l);
        bool over = in->variant ? differs & 1 : differs;
        put(w, &in->op[0], l, over);
        acquire(w, 1U << l, over ? m->released : 0);
    }
    mark_set(w, &in->op[0], mask);
}

static bool prepare_test(struct instruction *in)
{
    in->variant = has(in, "parity"), in->use = STRONG_LOAD;
    return true;
}

#define PLACES "shared shared::cta shared::cluster cta cluster relaxed "
#define ARRIVAL PLACES "release expect_tx noComplete"
// clang-format off
const struct opcode mbarrier_opcodes[] = {
    {"mbarrier.init", "b", 0, 2, .run = set_up, PLACES},
    {"mbarrier.inval", "b", 0, 1, .run = rejoin, PLACES},
    {"mbarrier.arrive", "b", 1, 2, .run = arrive, ARRIVAL},
    {"mbarrier.arrive_drop", "b", 1, 2, .run = arrive, ARRIVAL},
    {"mbarrier.expect_tx", "b", 0, 2, .run = count_bytes, PLACES},
    {"mbarrier.complete_tx", "b", 0, 2, .run = count_bytes, PLACES},
    {"mbarrier", "b", 1, 3, .run = test,
     PLACES "test_wait try_wait parity acquire", .prepare = prepare_test},
    {"cp.async.mbarrier.arrive", "b", 0, 1, .run = arrive_after_copies,
     PLACES "noinc"},
    {0}};
// clang-format on
