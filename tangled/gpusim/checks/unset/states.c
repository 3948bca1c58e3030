// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/unset/unset.h"
#include "gpusim/device/memory.h"

static void start_states(OBSERVER, const struct buffer *b, struct states *s)
{
    s->all_set = IS_OFF(UNINITIALISED) || b->kind == SYMBOL || !b->bytes ||
                 (b->block && same(b->name, RESERVED_SHARED));
    s->known = 0;
}

static void allocated(OBSERVER, struct buffer *b)
{
    if (host_can_reach(b) || b->borrowed) {
        for (size_t i = 0; b->made && !b->borrowed && !IS_OFF(UNINITIALISED) &&
                           i < b->bytes / 4;
             i++)
            ((uint32_t *)b->data)[i] = POISON;
        return;
    }
    struct states *s = NOTE(b) = zeroed(1, sizeof *s);
    s->words = ((b->kind == LOCALS ? 32 : 1) * b->bytes + 3) / 4;
    s->of = reserve(s->words + 64);
    start_states(o, b, s);
    if (s->all_set)
        memset(s->of, SET, s->words);
}

static void released(OBSERVER, struct buffer *b)
{
    struct states *s = NOTE(b);
    if (s)
        unreserve(s->of, s->words + 64), free(s), NOTE(b) = NULL;
}

static void review(const struct buffer *b, struct states *s)
{
    while (!s->all_set && s->known + 64 <= s->words &&
           all_are(s->of + s->known, 64, SET))
        s->known += 64;
    while (!s->all_set && s->known < s->words &&
           s->of[s->known] ==
               (s->known < b->bytes / 4 ? SET : (1 << b->bytes % 4) - 1))
        s->known++;
    s->all_set |= s->known == s->words;
}

static void launch_resumed(OBSERVER, UNUSED struct launch *l)
{
    const struct buffer *b;
    size_t count = 0; // of the newest buffers; a program may have had millions
    while (nth_buffer(device_of(o), count + 1024))
        count += 512;
    for (size_t i = count; (b = nth_buffer(device_of(o), i)); i++)
        if (NOTE(b))
            review(b, NOTE(b));
}

static void block_met(OBSERVER, struct block *b)
{
    for (uint32_t i = 0; i < b->launch->program->array_count; i++)
        review(&b->arrays[i], NOTE(&b->arrays[i]));
}

static void clear_frame(OBSERVER, struct warp *w, unsigned lane, size_t frame,
                        size_t bytes)
{
    struct states *s = NOTE(&w->local);
    memset(s->of + (lane * w->local.bytes + frame) / 4,
           IS_OFF(UNINITIALISED) ? SET : NEVER_WRITTEN, bytes / 4);
}

void start_memory(OBSERVER, struct block *b)
{
    const struct program *p = b->launch->program;
    for (struct buffer *a = b->arrays; a < b->arrays + p->array_count; a++) {
        struct states *s = NOTE(a);
        bool was_all_set = s->all_set;
        start_states(o, a, s);
        if (!s->all_set || !was_all_set)
            memset(s->of, s->all_set ? SET : NEVER_WRITTEN, s->words);
    }
    EACH_WARP (w, b)
        for (unsigned l = 0; p->routines->frame_bytes && l < 32; l++)
            clear_frame(o, w, l, 0, p->routines->frame_bytes);
}

static void called(OBSERVER, AT_LANE, const struct routine *r, size_t frame,
                   UNUSED bool again)
{
    clear_frame(o, w, lane, frame % w->local.bytes, r->frame_bytes);
    enter_routine(o, w, 1U << lane, r);
}

static void passed_value(OBSERVER, AT_LANE, size_t to, ptrdiff_t from,
                         size_t bytes)
{
    struct states *s = NOTE(&w->local);
    if (from < 0 || (to | from | bytes) % 4)
        set_range(s, to, bytes);
    else
        memmove(s->of + to / 4, s->of + from / 4, bytes / 4);
}

static void change_bytes(uint8_t *state, unsigned bytes, uint8_t to)
{
    uint8_t old = __atomic_load_n(state, __ATOMIC_RELAXED), now;
    do {
        unsigned others = old < FIRST_ORIGIN ? old & ~bytes : 0;
        now = to == SET ? others | bytes : others ? others : to;
    } while (now != old &&
             !__atomic_compare_exchange_n(state, &old, now, true,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}

INLINED void change_range(struct states *s, uint64_t offset, size_t bytes,
                          uint8_t to)
{
    uint64_t end = offset + bytes, first = (offset + 3) / 4, last = end / 4;
    if (offset % 4)
        change_bytes(s->of + offset / 4,
                     (((1U << MIN(bytes, 4)) - 1) << offset % 4) & 15, to);
    if (last == first + 1)
        s->of[first] = to;
    else if (last > first)
        memset(s->of + first, to, last - first);
    if (end % 4 && last >= first)
        change_bytes(s->of + last, (1U << end % 4) - 1, to);
}

void set_range(struct states *s, uint64_t offset, size_t bytes)
{
    change_range(s, offset, bytes, SET);
}

static uint8_t word_state(OBSERVER, const struct buffer *b, uint64_t word)
{
    const struct states *s = NOTE(b);
    return s ? s->of[word]
           : word < b->bytes / 4 && ((const uint32_t *)b->data)[word] == POISON
               ? NEVER_WRITTEN
               : SET;
}

static uint8_t state_at(OBSERVER, AT_LANE, const struct buffer *b,
                        uint64_t offset, unsigned bytes)
{
    uint8_t origin = NEVER_WRITTEN;
    uint64_t touched = ((1ULL << bytes) - 1) << offset % 4;
    for (uint64_t word = offset / 4; touched; word++, touched >>= 4) {
        uint8_t state = word_state(o, b, word);
        if (state < FIRST_ORIGIN && state & touched)
            return SET;
        origin = state >= FIRST_ORIGIN ? MAX(origin, state) : origin;
    }
    if (origin || (b->kind == LOCALS && has(in, "param")))
        return origin;
    bool padding = false;
    for (uint64_t word = offset / 16 * 4; word < offset / 16 * 4 + 4; word++)
        padding |= (NOTE(b) || word < b->bytes / 4) &&
                   word_state(o, b, word) - 1U < SET;
    origin = new_origin(o, w, in, lane, UNWRITTEN, b,
                        b->kind == LOCALS ? offset % b->bytes : offset);
    return padding ? origin & ~SPOILED : origin;
}

INLINED bool is_all_set(OBSERVER, const struct request *r)
{
    const struct buffer *b = r->buffer;
    const struct states *s = NOTE(b);
    if (s)
        return s->all_set || piece_is_all(s->of, r, SET);
    if (!host_can_reach(b) || !b->made || b->borrowed)
        return true;
    bool poisoned = false;
    EACH_LANE (l, r->lanes)
        for (uint64_t at = offset_of(r, l) & ~3ULL;
             at < offset_of(r, l) + r->bytes; at += 4)
            poisoned |= *(const uint32_t *)(b->data + at) == POISON;
    return !poisoned;
}

static unsigned element_bytes(const struct request *r)
{
    return r->role == IN_REGISTERS ? r->bytes / r->registers->count
           : r->role == IN_MATRIX  ? (unsigned)r->matrix->type->bytes
           : r->role == RELAYED    ? (r->bytes % 4 ? 1 : 4)
                                   : r->bytes;
}

static void deliver(OBSERVER, AT_LANE, const struct request *r, unsigned i,
                    uint8_t state)
{
    struct cargo *c = load_cargo(o, w);
    if (r->role == PRINTED && is_spoiled(state))
        blame(o, state, text("is printed at %s", line_of(w, in, lane)));
    if (r->role == IN_REGISTERS)
        mark_register(o, w, r->registers->list[i].id, 1U << lane, ALL_LANES,
                      state);
    for (int channel = 0; r->role == BLENDED && channel < in->op->count;
         channel++)
        mark_register(o, w, in->op->list[channel].id, 1U << lane, ALL_LANES,
                      state);
    if (r->role == RELAYED) {
        if (!(c->relayed >> lane & 1))
            memset(c->relay[lane], SET, sizeof *c->relay),
                c->relayed |= 1U << lane;
        memset(c->relay[lane] + (size_t)i * element_bytes(r), state,
               element_bytes(r));
    }
    if (r->role == IN_MATRIX) {
        const struct matrix *m = r->matrix;
        if (!c->any[m->part])
            memset(c->elements[m->part], SET, (size_t)m->rows * m->columns),
                c->any[m->part] = true;
        c->elements[m->part][r->elements[lane] + i * r->element_step] = state;
    }
}

static void read_piece(OBSERVER, AT_WARP, const struct request *r)
{
    if (is_all_set(o, r) || r->role == PLAIN)
        return;
    unsigned each = element_bytes(r);
    EACH_LANE (l, r->lanes)
        for (unsigned i = 0; i < r->bytes / each; i++) {
            uint8_t state = state_at(o, w, in, l, r->buffer,
                                     offset_of(r, l) + (size_t)i * each, each);
            if (state != SET)
                deliver(o, w, in, l, r, i, state);
        }
}

static uint8_t state_of_value(OBSERVER, const struct warp *w,
                              const struct request *r, unsigned lane,
                              unsigned i)
{
    const struct cargo *c = cargo_of(o, w);
    if (r->role == RELAYED)
        return c->relayed >> lane & 1
                   ? c->relay[lane][(size_t)i * element_bytes(r)]
                   : SET;
    if (r->role == IN_MATRIX)
        return c->elements[r->matrix->part]
                          [r->elements[lane] + i * r->element_step];
    struct marks m =
        ((struct registers *)NOTE(w))->of[r->registers->list[i].id];
    return m.lanes >> lane & 1 ? m.origin : SET;
}

INLINED bool stores_unset(OBSERVER, const struct warp *w,
                          const struct request *r)
{
    const struct cargo *c = r->role == IN_REGISTERS ? NULL : cargo_of(o, w);
    lanes unset = 0;
    for (int i = 0; r->role == IN_REGISTERS && is_watching(o, w) &&
                    i < r->registers->count;
         i++)
        unset |=
            ((struct registers *)NOTE(w))->of[r->registers->list[i].id].lanes;
    return r->lanes & (c && r->role == RELAYED ? c->relayed : unset) ||
           (c && r->role == IN_MATRIX && c->any[r->matrix->part]);
}

static void store_state(OBSERVER, AT_LANE, const struct buffer *b,
                        uint64_t offset, unsigned bytes, uint8_t state)
{
    struct states *s = NOTE(b);
    if (!s && is_spoiled(state))
        blame(o, state,
              text("is stored for the host at %s", line_of(w, in, lane)));
    if (s && state != SET)
        s->all_set = false, s->known = MIN(s->known, offset / 4);
    if (s)
        change_range(s, offset, bytes, state);
    w->launch->changed |= is_global(b);
}

static void update(OBSERVER, AT_LANE, const struct request *r, unsigned i)
{
    unsigned each = element_bytes(r);
    uint64_t offset = offset_of(r, lane) + (size_t)i * each;
    uint8_t was = state_at(o, w, in, lane, r->buffer, offset, each),
            given = state_of_value(o, w, r, lane, i);
    was = was == SET ? SET : spoil(o, w, in, lane, was);
    store_state(o, w, in, lane, r->buffer, offset, each,
                given != SET  ? spoil(o, w, in, lane, given)
                : in->variant ? SET
                              : was);
    if (in->opcode->results)
        mark_register(o, w, in->op->list[i].id, 1U << lane,
                      was == SET ? 0 : ALL_LANES, was);
}

static void write_slowly(OBSERVER, AT_WARP, const struct request *r)
{
    unsigned each = element_bytes(r);
    EACH_LANE (l, r->lanes)
        for (unsigned i = 0; i < r->bytes / each; i++)
            if (r->use == UPDATE)
                update(o, w, in, l, r, i);
            else
                store_state(o, w, in, l, r->buffer,
                            offset_of(r, l) + (size_t)i * each, each,
                            state_of_value(o, w, r, l, i));
    if (r->role == RELAYED)
        cargo_of(o, w)->relayed &= ~r->lanes;
}

static void written(OBSERVER, AT_WARP, const struct request *r)
{
    struct states *s = NOTE(r->buffer);
    if (r->use == UPDATE && r->role == PLAIN) // an mbarrier
        return;
    if (stores_unset(o, w, r) || (r->use == UPDATE && !is_all_set(o, r)))
        return write_slowly(o, w, in, r);
    for (int i = 0; r->use == UPDATE && in->opcode->results &&
                    is_watching(o, w) && i < in->op->count;
         i++)
        mark_register(o, w, in->op->list[i].id, r->lanes, 0, 0);
    if (!s || s->all_set || r->use == UPDATE)
        return;
    if (!w->launch->changed && is_global(r->buffer) &&
        !piece_is_all(s->of, r, SET))
        w->launch->changed = true;
    if (r->bytes == 4 && r->alignment == 4 && is_scattered(r))
        EACH_LANE (l, r->lanes)
            s->of[offset_of(r, l) / 4] = SET;
    else
        EACH_RUN (run, r)
            change_range(s, offset_of(r, run.first),
                         (size_t)(run.repeats ? 1 : run.count) * r->bytes, SET);
}

void follow_memory(struct observer *o)
{
    o->allocated = allocated, o->released = released;
    o->launch_resumed = launch_resumed, o->block_met = block_met;
    o->read = read_piece, o->written = written;
    o->called = called, o->passed_value = passed_value;
}
