// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/races/races.h"

static bool in_launch(const struct launch *l, const struct stamp *s)
{
    return s->gated || s->serial - (uint32_t)l->first < l->blocks;
}

static const struct work *
work_for(const struct probe *p, const struct view *view, const struct stamp *s)
{
    return unfinished(device_of(p->o), view,
                      full_serial(device_of(p->o), s->serial));
}

static bool is_past_scope(const struct probe *p, const struct stamp *other)
{
    const struct launch *l = p->w->launch;
    enum scope scope = MIN(p->stamp.scope, other->scope);
    if (in_launch(l, other))
        return scope == IN_BLOCK
                   ? other->serial != p->stamp.serial
                   : scope == IN_CLUSTER &&
                         other->serial -
                                 (uint32_t)
                                     p->w->block->cluster->blocks->serial >=
                             l->cluster_size;
    const struct work *earlier = scope == IN_GPU && l->settings->gpus > 1
                                     ? work_for(p, &work_of(l)->view, other)
                                     : NULL;
    return scope < IN_GPU || (earlier && earlier->gpu != work_of(l)->gpu);
}

static bool both_strong(const struct stamp *a, const struct stamp *b)
{
    return a->use != LOAD && a->use != STORE && b->use != LOAD &&
           b->use != STORE;
}

bool conflict(const struct probe *p, const struct stamp *other)
{
    const struct stamp *mine = &p->stamp;
    enum use a = MIN(mine->use, other->use), b = MAX(mine->use, other->use);
    if (b < UPDATE || !(mine->bytes & other->bytes))
        return false;
    if (other->agreed)
        return mine->use >= UPDATE;
    if (a == VOLATILE_LOAD && b == VOLATILE_STORE)
        return p->shared ||
               (mine->serial == other->serial && mine->warp == other->warp);
    return !both_strong(mine, other) || is_past_scope(p, other);
}

struct meeting { // of two accesses, at one byte
    unsigned lane, other_lane;
    uint64_t offset;
    const struct stamp *other;
};

static _Noreturn void report_background(const struct probe *p, struct meeting m)
{
    const struct stamp *other = m.other;
    const char *place = site_name(other->site), *name = name_of(p->r->buffer);
    const char *does = p->r->use < UPDATE ? "loads" : "stores to";
    if (other->family - 1 == PRODUCTS)
        fault(p->w, p->in, m.lane,
              "race: it %s byte %ju of %s while the asynchronous wgmma (%s) "
              "may still "
              "be reading it\nevery warp that multiplies must pass "
              "wgmma.wait_group, "
              "and then a barrier, before the tile is changed",
              does, (uintmax_t)m.offset, name, place);
    if (other->use == LOAD)
        fault(
            p->w, p->in, m.lane,
            "race: it %s byte %ju of %s while the asynchronous copy from it "
            "(%s) "
            "may still be reading\nthe thread that started the copy must pass "
            "cp.async.bulk.wait_group.read, with a number that does not leave "
            "this "
            "group in flight, and then a barrier",
            does, (uintmax_t)m.offset, name, place);
    fault(
        p->w, p->in, m.lane,
        "it %s byte %ju of %s before the asynchronous copy to it (%s) has been "
        "waited for\n%s",
        does, (uintmax_t)m.offset, name, place,
        p->shared
            ? "wait for the copy's group or its mbarrier first; to use "
              "another thread's copy takes a barrier after the wait as well"
            : "wait_group.read says only that the source has been read: use "
              "cp.async.bulk.wait_group without .read, before any flag or "
              "barrier");
}

static _Noreturn void report_launch(const struct probe *p, struct meeting m,
                                    const char *start)
{
    const struct work *mine = work_of(p->w->launch),
                      *earlier = work_for(p, &(struct view){0}, m.other);
    bool early = earlier->ticket == mine->overlapped;
    fault(p->w, p->in, m.lane,
          "%s, and %s at %s by %s%s%s\nthis kernel was launched at %s\n%s",
          start, verb(m.other->use), site_name(m.other->site),
          work_name(earlier),
          early ? ", which this launch may overlap" : " in another stream",
          history_of(p->r->buffer), trace_name(&mine->command.trace),
          early ? "call cudaGridDependencySynchronize() before the first use "
                  "of that kernel's results"
          : both_strong(&p->stamp, m.other)
              ? "the scope of these atomics does not include both kernels: "
                "widen it, "
                "as atomicAdd_system does for two devices"
              : "put both in one stream, or make this one wait with "
                "cudaStreamWaitEvent; "
                "in a graph, add an edge");
}

static struct moment moment_of(const struct stamp *s, int lane)
{
    return (struct moment){s->serial, s->time, s->gated ? THE_GATE : s->warp,
                           lane, s->use < UPDATE && !s->family};
}

static const char *cure_between_blocks(const struct probe *p, struct meeting m)
{
    if (both_strong(&p->stamp, m.other))
        return "the scope of one of them does not include the other thread: "
               "use "
               "atomicAdd and not atomicAdd_block, or "
               "cuda::thread_scope_device";
    if (p->shared)
        return "put cluster.sync() between the two";
    return "blocks run in any order: use an atomic operation, or split the "
           "kernel in "
           "two; a flag or a lock needs __threadfence() on both sides";
}

static _Noreturn void report(const struct probe *p, struct meeting m)
{
    const struct launch *l = p->w->launch;
    const struct stamp *other = m.other;
    const struct buffer *b = p->r->buffer;
    char *start = text("race: %s of byte %ju of %s", verb(p->r->use),
                       (uintmax_t)m.offset, name_of(b));
    if (!in_launch(l, other))
        report_launch(p, m, start);
    if (other->family &&
        (other->pending || other->gated || other->use == STORE || p->shared))
        report_background(p, m);
    bool same_block = other->serial == (uint32_t)p->w->block->serial;
    char *party =
        text("%s by %s%s%s (%s)%s", verb(other->use),
             thread_name(l, 32 * other->warp + m.other_lane),
             same_block ? "" : " of ",
             same_block
                 ? ""
                 : block_name(
                       l, block_number(l, other->serial - (uint32_t)l->first)),
             site_name(other->site), history_of(b));
    if (is_ordered(order_of(p->o), p->w, 1U << m.lane,
                   moment_of(other, (int)m.other_lane), KINDS))
        fault(
            p->w, p->in, m.lane,
            "%s, with no acquiring fence since it saw the flag that follows "
            "%s\nput "
            "__threadfence() after the read of the flag, or read the flag with "
            "cuda::memory_order_acquire, or the data through volatile",
            start, party);
    if (!same_block)
        fault(p->w, p->in, m.lane, "%s, unordered with %s\n%s", start, party,
              cure_between_blocks(p, m));
    fault(p->w, p->in, m.lane,
          "%s, with no barrier since %s\nput %s between the two, or use an "
          "atomic "
          "operation if both update the value",
          start, party,
          other->warp == p->w->index ? "__syncwarp() or __syncthreads()"
                                     : "__syncthreads()");
}

static void check_promises(const struct probe *p, struct meeting m)
{
    const struct buffer *b = p->r->buffer;
    const struct stamp *other = m.other;
    if (other->read_only || (p->in->read_only && p->in->site))
        fault(
            p->w, p->in, m.lane,
            "race: %s of byte %ju of %s, which the kernel also %s at %s%s\na "
            "load "
            "through const __restrict__, __ldg or a texture promises that the "
            "kernel never writes there: give it a separate buffer, or use a "
            "plain pointer",
            other->read_only ? verb(p->r->use) : "a read-only load",
            (uintmax_t)m.offset, name_of(b),
            other->read_only ? "loads as read-only" : "writes",
            site_name(other->site), history_of(b));
    if (p->stamp.family && p->r->use == LOAD && !other->family &&
        !(p->w->launch->program->traits & HAS_GLOBAL_PROXY))
        fault(p->w, p->in, m.lane,
              "its asynchronous copy reads byte %ju of %s, which the kernel "
              "stored at "
              "%s, with no fence.proxy.async between%s\nput "
              "fence.proxy.async.global after the stores",
              (uintmax_t)m.offset, name_of(b), site_name(other->site),
              history_of(b));
}

static uint64_t offset_at(const struct probe *p, const struct batch *b,
                          unsigned i, unsigned byte)
{
    return p->r->origin + 4ULL * b->word[i] + byte - p->r->buffer->base % 4;
}

static unsigned own_lane(const struct probe *p, const struct batch *b,
                         unsigned i, unsigned byte)
{
    const struct background *background = p->r->background;
    return background && background->owner >= 0
               ? (unsigned)background->owner
               : lane_at(&p->stamp, b->lane[i], byte);
}

static struct meeting meeting_at(const struct probe *p, const struct batch *b,
                                 unsigned i, unsigned byte, const cell *cells,
                                 const struct stamp *other)
{
    return (struct meeting){own_lane(p, b, i, byte),
                            lane_at(other, cells[i], byte),
                            offset_at(p, b, i, byte), other};
}

static bool stores_this(const struct probe *p, const struct batch *b,
                        unsigned i, const char *word)
{
    const struct request *r = p->r;
    const char *value =
        r->values + (size_t)b->lane[i] * r->pitch +
        (int64_t)(offset_at(p, b, i, 0) - offset_of(r, b->lane[i]));
    EACH_LANE (byte, p->stamp.bytes)
        if (value[byte] != word[byte])
            return false;
    return true;
}

static bool agrees(const struct probe *p, const struct batch *b, unsigned i,
                   const struct stamp *other)
{
    const char *word = p->r->buffer->data + offset_at(p, b, i, 0);
    if (p->r->use != STORE || other->use != STORE)
        return false;
    if (!stores_this(p, b, i, word) && !p->shared)
        let_others_store(p->w->block->cluster->worker);
    return stores_this(p, b, i, word);
}

lanes judge_own(const struct probe *p, const struct batch *b, lanes lost,
                const cell *now)
{
    const struct observer *o = p->o;
    const struct request *r = p->r;
    lanes differ = 0;
    EACH_LANE (i, IS_OFF(p->shared ? SHARED_RACES : GLOBAL_RACES) ? 0 : lost)
        differ |= (lanes)(memcmp(r->values + (size_t)i * r->pitch,
                                 r->values + (size_t)(now[i] % 32) * r->pitch,
                                 r->bytes) != 0)
                  << i;
    EACH_LANE (i, differ)
        EACH_LANE (later, b->mask & WHERE(l, b->word[l] == b->word[i])) {
            if (memcmp(r->values + (size_t)i * r->pitch,
                       r->values + (size_t)later * r->pitch, r->bytes) == 0)
                continue;
            struct stamp other = {p->w->block->serial, UINT32_MAX, p->in->site,
                                  .warp = p->w->index, STORE};
            report(p,
                   (struct meeting){
                       later, i, offset_at(p, b, i, FIRST_LANE(p->stamp.bytes)),
                       &other});
        }
    return lost;
}

static bool is_excused(const struct probe *p, const struct stamp *other)
{
    const struct observer *o = p->o;
    const struct work *mine = work_of(p->w->launch);
    if (in_launch(p->w->launch, other))
        return IS_OFF(p->shared ? SHARED_RACES : GLOBAL_RACES) &&
               !other->pending && !other->gated;
    const struct work *earlier = work_for(p, &(struct view){0}, other);
    if (earlier && earlier->ticket == mine->overlapped && other->use >= UPDATE)
        return ((const struct span *)NOTE(p->w->block))->waited;
    return !earlier || is_known(&mine->view, earlier) || IS_OFF(STREAM_RACES);
}

lanes judge(const struct probe *p, const struct batch *b, lanes mask,
            const cell *cells, const struct stamp *other)
{
    struct observer *order = order_of(p->o);
    unsigned common = p->stamp.bytes & other->bytes;
    int kinds = p->r->use == LOAD ? 1 : KINDS;
    bool going_on = other->pending && in_launch(p->w->launch, other);
    if (is_excused(p, other))
        return 0;
    if (!p->shared && in_launch(p->w->launch, other))
        check_promises(p, meeting_at(p, b, FIRST_LANE(mask), FIRST_LANE(common),
                                     cells, other));
    bool owned = p->r->background && p->r->background->owner >= 0;
    if (!going_on && !other->gated && !owned &&
        other->serial == (uint32_t)p->w->block->serial &&
        other->warp == p->w->index && other->packing == p->stamp.packing)
        mask &= WHERE(i, cells[i] % 32 != b->lane[i]);
    if (!mask || (!going_on && is_ordered(order, p->w,
                                          owned ? 1U << p->r->background->owner
                                                : p->r->lanes,
                                          moment_of(other, -1), kinds)))
        return 0;
    lanes agreed = 0;
    EACH_LANE (i, mask)
        EACH_LANE (byte, other->packing || p->stamp.packing
                             ? common
                             : common & -common) {
            struct meeting m = meeting_at(p, b, i, byte, cells, other);
            // go on if the two are ordered, or if their order cannot matter
            if (!going_on &&
                is_ordered(order, p->w, 1U << m.lane,
                           moment_of(other, (int)m.other_lane), kinds))
                continue;
            if (p->r->use == STORE && other->use == UPDATE &&
                drew_ticket(order, p->w->block,
                            p->r->buffer->data + offset_of(p->r, b->lane[i])))
                break;
            if (agrees(p, b, i, other)) {
                agreed |= 1U << i;
                break;
            }
            report(p, m);
        }
    return agreed;
}

struct clash find_clash(OBSERVER, const struct view *view,
                        const struct buffer *b, uint64_t offset, size_t bytes,
                        bool stores)
{
    const struct shadow *s = NOTE(b);
    const struct device *d = device_of(o);
    uint64_t skew = b->base % 4, first = offset + skew, end = first + bytes;
    for (int slot = 0; s && slot < SLOTS; slot++)
        for (uint64_t word = first / 4, harmless = 0;
             s->latest[slot] && 4 * word < end; word++) {
            uint32_t number = s->cells[slot][word] / 32;
            const struct stamp *x =
                number && number != harmless
                    ? stamp_at(&((struct races *)o)->ledger, number)
                    : NULL;
            const struct work *w =
                x && (stores || x->use >= UPDATE)
                    ? unfinished(d, view, full_serial(d, x->serial))
                    : NULL;
            EACH_LANE (byte, w ? x->bytes : 0)
                if (4 * word + byte - first < bytes)
                    return (struct clash){w, 4 * word + byte - skew, x->use,
                                          x->site,
                                          x->use != LOAD && x->use != STORE &&
                                              x->scope == IN_SYSTEM};
            harmless = w ? harmless : number;
        }
    return (struct clash){0};
}
