// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/races/races.h"
#include "gpusim/device/memory.h"

enum {
    GLOBAL_STAMPS = 1 << 22,
    SHARED_STAMPS = 1 << 16,
    MOST_DEFERRED = 4096,
    LAST_EPOCH = 127
};

INLINED enum class class_of(const struct instruction *in,
                            const struct request *r) {
    return r->use == LOAD && !r->background          ? LOADS
           : r->use == UPDATE && in->scope >= IN_GPU ? ATOMICS
                                                     : OTHERS;
}

INLINED uint8_t mark_for(const struct span *span, enum class class)
{
    return class == OTHERS ? 0 : 2 * span->epoch + class;
}

static void examine_at(OBSERVER, AT_WARP, const struct request *r,
                       uint32_t time)
{
    const struct buffer *b = r->buffer;
    struct span *span = b->block ? NOTE(b->block) : NOTE(w->launch);
    struct probe p = {
        o,
        w,
        in,
        r,
        NOTE(b),
        span,
        b->block,
        mark_for(span, class_of(in, r)),
        {w->block->serial, time, in->site, .warp = w->index, r->use,
         b->block || r->role == PLAIN ? IN_SYSTEM : in->scope, 15,
         .read_only = in->read_only && in->site && r->role != BLENDED}};
    if (r->background)
        describe_background(&p);
    examine(&p);
}

struct deferred {
    uint32_t offset[32];
    struct warp *w;
    const struct instruction *in;
    lanes lanes, steps, repeats;
    uint32_t time;
    uint16_t bytes, alignment;
};

static void catch_up(OBSERVER, struct buffer *b)
{
    struct shadow *s = NOTE(b);
    struct request r;
    blank_request(&r, s->deferred_class == LOADS ? LOAD : UPDATE, 4,
                  IN_REGISTERS);
    r.buffer = b, r.origin = 0;
    uint8_t mark = mark_for(NOTE(b->block), s->deferred_class);
    for (const struct deferred *x = s->deferred;
         x < s->deferred + s->deferred_count; x++) {
        memcpy(r.offset, x->offset, sizeof r.offset);
        r.lanes = x->lanes, r.steps = x->steps, r.repeats = x->repeats;
        r.bytes = x->bytes, r.alignment = x->alignment;
        if (s->marked != mark / 2 || !piece_is_all(s->marks, &r, mark))
            examine_at(o, x->w, x->in, &r, x->time);
    }
    s->deferred_count = 0;
}

INLINED bool defer(OBSERVER, AT_WARP, const struct request *r, struct shadow *s,
                   const struct span *span, enum class class)
{
    if (s->deferred_count &&
        (class != s->deferred_class || s->deferred_count == MOST_DEFERRED))
        catch_up(o, r->buffer);
    if (class == OTHERS ||
        MAX(s->last[OTHERS], s->last[!class]) >= span->floor ||
        w->launch->cluster_size > 1) {
        s->last[class] = 32 * span->ledger->next;
        return false;
    }
    if (s->deferred_count == s->deferred_room)
        s->deferred =
            with_room(s->deferred, s->deferred_room, sizeof *s->deferred),
        s->deferred_room = MAX(2 * s->deferred_room, 1);
    struct deferred *x = &s->deferred[s->deferred_count++];
    memcpy(x->offset, r->offset, sizeof x->offset);
    x->w = w, x->in = in, x->lanes = r->lanes, x->steps = r->steps,
    x->repeats = r->repeats;
    x->time = ((const struct warp_order *)w->notes[order_of(o)->slot])->clock;
    x->bytes = r->bytes, x->alignment = r->alignment, s->deferred_class = class;
    s->last[class] = MAX(s->last[class], span->floor);
    return true;
}

static void accessed(OBSERVER, AT_WARP, const struct request *r)
{
    const struct buffer *b = r->buffer;
    struct shadow *s = NOTE(b);
    if (!s)
        return;
    const struct span *span = b->block ? NOTE(b->block) : NOTE(w->launch);
    enum class class = class_of(in, r);
    if (b->block && defer(o, w, in, r, s, span, class))
        return;
    if (class != OTHERS && s->marked == span->epoch && b->base % 4 == 0 &&
        piece_is_all(s->marks, r, mark_for(span, class)))
        return;
    examine_at(o, w, in, r,
               ((const struct warp_order *)w->notes[order_of(o)->slot])->clock);
    if (b->block)
        s->last[class] = 32 * span->ledger->next - 1;
}

static void allocated(OBSERVER, struct buffer *b)
{
    bool watched = b->block ? !(IS_OFF(SHARED_RACES) && IS_OFF(ASYNC_COPIES)) &&
                                  !same(b->name, RESERVED_SHARED)
                            : is_global(b) && !(IS_OFF(GLOBAL_RACES) &&
                                                IS_OFF(STREAM_RACES));
    if (!watched)
        return;
    struct shadow *s = NOTE(b) = zeroed(1, sizeof *s);
    s->words = b->bytes / 4 + 2;
    s->marks = reserve(s->words + 64);
    for (int slot = 0; slot < SLOTS; slot++)
        s->cells[slot] = reserve(s->words * sizeof(cell));
}

static void released(OBSERVER, struct buffer *b)
{
    struct shadow *s = NOTE(b);
    if (!s)
        return;
    for (int slot = 0; slot < SLOTS; slot++)
        unreserve(s->cells[slot], s->words * sizeof(cell));
    unreserve(s->marks, s->words + 64), free(s->deferred), free(s),
        NOTE(b) = NULL;
}

// When the epochs or the stamps' numbers start again.
static void wipe(struct shadow *s, bool marks, bool cells)
{
    if (s && marks && s->marked)
        memset(s->marks, 0, s->words), s->marked = 0;
    for (int slot = 0; s && cells && slot < SLOTS; slot++)
        if (s->latest[slot])
            memset(s->cells[slot], 0, s->words * sizeof(cell)),
                s->latest[slot] = 0;
    if (s && cells)
        memset(s->last, 0, sizeof s->last);
}

static cell floor_for(OBSERVER, const struct work *w, cell start)
{
    const struct device *d = device_of(o);
    uint64_t horizon =
        w->overlapped ? MIN(w->horizon, w->overlapped) : w->horizon;
    for (size_t i = pending_from(d, horizon);
         !IS_OFF(STREAM_RACES) && i < d->pending_count; i++)
        if (NOTE(d->pending[i]))
            return MIN(start, (uintptr_t)NOTE(d->pending[i]));
    return start;
}

static void launch_began(OBSERVER, struct launch *l)
{
    struct races *races = (struct races *)o;
    struct ledger *ledger = &races->ledger;
    bool marks = ++races->epoch > LAST_EPOCH;
    bool cells =
        ledger->next > LAST_STAMP / 2 && device_of(o)->queue == work_of(l);
    const struct buffer *b;
    for (size_t i = 0; (marks || cells) && (b = nth_buffer(device_of(o), i));
         i++)
        wipe(NOTE(b), marks, cells);
    races->epoch = marks ? 1 : races->epoch,
    ledger->next = cells ? CHUNK : ledger->next;
    struct span *span = NOTE(l) = zeroed(1, sizeof *span);
    cell start = 32 * MIN(ledger->next, LAST_STAMP);
    *span = (struct span){floor_for(o, work_of(l), start), start, races->epoch,
                          .ledger = ledger};
    NOTE(work_of(l)) = as_pointer(start);
}

static void launch_ended(OBSERVER, struct launch *l)
{
    struct races *races = (struct races *)o;
    if (races->ledger.next >= LAST_STAMP && !races->warned)
        say("gpusim: warning: kernel %s runs too long to follow, so some races "
            "may be missed",
            l->program->name),
            races->warned = true;
    free(NOTE(l));
}

static void worker_ended(OBSERVER, struct worker *me)
{
    NOTE(me) = NULL; // the rest of its stamps' numbers
}

static void raise_floor(OBSERVER, struct block *b, cell oldest)
{
    struct span *span = NOTE(b);
    bool marks = ++span->epoch > LAST_EPOCH;
    bool cells = span->ledger->next > LAST_STAMP / 2 && oldest == UINT32_MAX;
    span->epoch = marks ? 1 : span->epoch;
    for (uint32_t i = 0; i < b->launch->program->array_count; i++) {
        struct shadow *s = NOTE(&b->arrays[i]);
        if (marks || cells)
            wipe(s, marks, cells);
        if (s)
            s->deferred_count = 0;
    }
    if (cells && b->rank + 1 == b->cluster->size)
        span->ledger->next = 1;
    if (!cells)
        span->ledger->next++;
    span->floor =
        cells ? 32 : MIN(oldest, 32 * MIN(span->ledger->next, LAST_STAMP));
}

static void block_met(OBSERVER, struct block *b)
{
    if (b->cluster->size == 1)
        raise_floor(o, b, oldest_outstanding(o, b));
}

static void block_began(OBSERVER, struct block *b)
{
    struct ledger *ledger = MADE_NOTE(b->cluster, sizeof *ledger);
    struct span *span = MADE_NOTE(b, sizeof *span);
    ledger->size = SHARED_STAMPS;
    span->ledger = ledger, span->start = UINT32_MAX, span->waited = false,
    span->gated_count = 0;
    raise_floor(o, b, UINT32_MAX);
    EACH_WARP (w, b)
        ((struct warp_stamps *)MADE_NOTE(w, sizeof(struct warp_stamps)))
            ->pending_count = 0;
}

static void discarded(OBSERVER, struct cluster *c)
{
    if (!NOTE(c))
        return;
    unreserve(((struct ledger *)NOTE(c))->stamps,
              SHARED_STAMPS * sizeof(struct stamp));
    EACH_BLOCK (b, c) {
        free(((struct span *)NOTE(b))->gated);
        EACH_WARP (w, b)
            free(((struct warp_stamps *)NOTE(w))->pending);
    }
}

static void awaited_earlier_grid(OBSERVER, AT_WARP)
{
    ((struct span *)NOTE(w->block))->waited = true;
}

struct observer *check_races(struct device *d, struct observer *order)
{
    struct races *races = add_monitor(
        d, sizeof *races,
        (struct monitor){{.wants = order_is_needed,
                          allocated,
                          released,
                          discarded,
                          .launch_began = launch_began,
                          .launch_ended = launch_ended,
                          .worker_ended = worker_ended,
                          .block_began = block_began,
                          .read = accessed,
                          .written = accessed,
                          .committed = races_committed,
                          .awaited = races_awaited,
                          .entrusted = races_entrusted,
                          .awaited_earlier_grid = awaited_earlier_grid,
                          .block_met = block_met}});
    races->order = order;
    races->ledger = (struct ledger){
        reserve(GLOBAL_STAMPS * sizeof(struct stamp)), GLOBAL_STAMPS, CHUNK};
    return &races->monitor.observer;
}
