// Tangled from the chapter sim-memory; edit that.
#include "gpusim/engine/arithmetic/formats.h"
#include "gpusim/engine/request.h"
#include <float.h>
#include <math.h>

enum { ADD, LEAST, MOST, AND, OR, XOR, INC, DEC, EXCHANGE, CAS };

static uint64_t new_float(const struct instruction *in, uint64_t old,
                          uint64_t b, bool global)
{
    const struct type *t = in->type[0];
    union {
        uint32_t bits;
        float value;
    } x = {old}, y = {b}, sum = {.value = x.value + y.value};
    if (t->fraction == 23 && in->choice == ADD && fabsf(sum.value) >= FLT_MIN &&
        (fabsf(x.value) >= FLT_MIN || !x.bits) && fabsf(y.value) >= FLT_MIN)
        return sum.bits;
    struct instruction how = {.type = {t}, .ftz = global && t->fraction == 23};
    return (in->choice == ADD     ? float_add
            : in->choice == LEAST ? float_min
                                  : float_max)(&how, old, b, 0, 0);
}

static uint64_t new_value(const struct instruction *in, uint64_t old,
                          uint64_t b, uint64_t c)
{
    const struct type *t = in->type[0];
    if (in->choice == ADD)
        return old + b;
    old = extend(t, old), b = extend(t, b);
    bool less = t->family == 's' ? (int64_t)old < (int64_t)b : old < b;
    switch (in->choice) {
    case LEAST: return less ? old : b;
    case MOST: return less ? b : old;
    case AND: return old & b;
    case OR: return old | b;
    case XOR: return old ^ b;
    case INC: return old >= b ? 0 : old + 1;
    case DEC: return old == 0 || old > b ? b : old - 1;
    case EXCHANGE: return b;
    default: return old == b ? c : old;
    }
}

#define UPDATE_AS(T)                                                        \
    static void update_##T(AT_WARP, const struct request *r, int part)      \
    {                                                                       \
        const struct operand *given = &in->address[1].list[part];           \
        struct buffer *b = r->buffer;                                       \
        bool real = in->type[0]->family == 'f', changed = false;            \
        EACH_LANE (l, r->lanes) {                                           \
            __typeof__(T) *place = (T *)(b->data + offset_of(r, l)) + part; \
            T old = *place, value;                                          \
            uint64_t x = get(w, given, l), y = get(w, in->address + 2, l);  \
            do                                                              \
                value = real ? new_float(in, old, x, is_global(b))          \
                             : new_value(in, old, x, y);                    \
            while (host_can_reach(b) &&                                     \
                   !__atomic_compare_exchange_n(place, &old, value, false,  \
                                                __ATOMIC_SEQ_CST,           \
                                                __ATOMIC_SEQ_CST));         \
            if (!host_can_reach(b))                                         \
                *place = value;                                             \
            changed |= value != old;                                        \
            if (in->opcode->results)                                        \
                put(w, &in->op->list[part], l, old);                        \
        }                                                                   \
        if (changed)                                                        \
            note_change(w, b);                                              \
    }
UPDATE_AS(uint16_t)
UPDATE_AS(uint32_t)
UPDATE_AS(uint64_t)

// The commonest of all, in memory that the host cannot touch meanwhile.
static void add_words(AT_WARP, const struct request *r)
{
    VECTOR uint32_t old[32];
    const uint32_t *given = words(w, in->address + 1);
    char *data = r->buffer->data + r->origin;
    EACH_LANE (l, r->lanes) {
        uint32_t *place = (uint32_t *)(data + r->offset[l]);
        old[l] = *place, *place = old[l] + given[l];
    }
    if (r->lanes & lanes_above(given, 0))
        note_change(w, r->buffer);
    if (in->opcode->results)
        put_words(w, in->op, old, r->lanes);
}

static void update_pair(AT_WARP, const struct request *r)
{
    const struct operand *first = in->address[1].list,
                         *stored = in->address[1 + (in->choice == CAS)].list;
    EACH_LANE (l, r->lanes) {
        uint64_t *place = (uint64_t *)(r->buffer->data + offset_of(r, l));
        uint64_t old[] = {place[0], place[1]};
        if (in->choice != CAS ||
            (old[0] == get(w, first, l) && old[1] == get(w, first + 1, l)))
            place[0] = get(w, stored, l), place[1] = get(w, stored + 1, l);
        if (place[0] != old[0] || place[1] != old[1])
            note_change(w, r->buffer);
        put(w, in->op->list, l, old[0]), put(w, in->op->list + 1, l, old[1]);
    }
}

static void atomic(AT_WARP, lanes mask)
{
    int bytes = in->type[0]->bytes, parts = in->address[1].count;
    struct request r;
    begin_request(&r, w, in->address, in->space, UPDATE, MIN(bytes, 8) * parts,
                  mask);
    r.registers = in->address + 1;
    ANNOUNCE(w->launch, requested, w, in, &r);
    begin_whole(w, in);
    while (next_piece(w, in, &r)) {
        ANNOUNCE(w->launch, written, w, in, &r);
        ANNOUNCE(w->launch, strong_access, w, in, &r);
        if (bytes == 4 && parts == 1 && in->choice == ADD &&
            in->type[0]->family != 'f' && !host_can_reach(r.buffer)) {
            add_words(w, in, &r);
            continue;
        }
        if (bytes == 16)
            update_pair(w, in, &r);
        for (int part = 0; bytes < 16 && part < parts; part++)
            (bytes == 2   ? update_uint16_t
             : bytes == 4 ? update_uint32_t
                          : update_uint64_t)(w, in, &r, part);
    }
    end_whole(w);
}

static void memory_fence(AT_WARP, lanes mask)
{
    if (in->choice == 0)
        ANNOUNCE(w->launch, proxy_fenced, w, in);
    else
        ANNOUNCE(w->launch, fenced, w, in, mask);
}

static bool prepare(struct instruction *in)
{
    if (in->address != &in->op[in->opcode->results])
        return false;
    int parts = in->address[1].count, bytes = in->type[0]->bytes;
    in->use = UPDATE, in->variant = in->choice == EXCHANGE;
    if (bytes == 16)
        return in->choice >= EXCHANGE && parts == 2 && in->op->count == 2 &&
               (in->choice == EXCHANGE || in->address[2].count == 2);
    return in->choice >= 0 && bytes >= 2 && parts * bytes <= 16 &&
           (!in->opcode->results || in->op->count == parts);
}

static bool prepare_fence(struct instruction *in)
{
    if (!in->acquires && !in->releases)
        in->acquires = in->releases = true;
    return true;
}

#define SCOPES "cta cluster gpu sys relaxed acquire release acq_rel "
#define MODIFIERS \
    SCOPES "global shared shared::cta shared::cluster noftz v2 v4 v8"
#define OPERATIONS "add min max and or xor inc dec exch cas"
// clang-format off
const struct opcode atomic_opcodes[] = {
    {"atom", "busf", 1, 3, ACCESSES, atomic, MODIFIERS, OPERATIONS, prepare},
    {"red", "busf", 0, 2, ACCESSES, atomic, MODIFIERS, OPERATIONS, prepare},
    {"membar", .run = memory_fence, "cta gl sys alias", "proxy", prepare_fence},
    {"fence", .run = memory_fence, SCOPES "sc mbarrier_init async alias "
     "global shared::cta shared::cluster tensormap::generic "
     "sync_restrict::shared::cta sync_restrict::shared::cluster", "proxy",
     prepare_fence},
    {0}};
// clang-format on
