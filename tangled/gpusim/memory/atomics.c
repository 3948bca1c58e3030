// Tangled from the chapter sim-memory; edit that.
#include "gpusim/arithmetic/formats.h"
#include "gpusim/memory/request.h"
#include "gpusim/memory/unset.h"

enum { ADD, LEAST, MOST, AND, OR, XOR, INC, DEC, EXCHANGE, CAS };

static uint64_t new_float(const struct instruction *in, uint64_t old,
                          uint64_t b, bool global)
{
    const struct type *t = in->type[0];
    struct instruction how = {.type = {t}, .ftz = global && t->fraction == 23};
    return (in->choice == ADD     ? float_add
            : in->choice == LEAST ? float_min
                                  : float_max)(&how, old, b, 0, 0);
}

static uint64_t new_value(const struct instruction *in, uint64_t old,
                          uint64_t b, uint64_t c)
{
    const struct type *t = in->type[0];
    old = extend(t, old), b = extend(t, b);
    bool less = t->family == 's' ? (int64_t)old < (int64_t)b : old < b;
    switch (in->choice) {
    case ADD: return old + b;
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

#define SWAP(T)                                                              \
    {                                                                        \
        T seen = (T)*old;                                                    \
        bool done =                                                          \
            __atomic_compare_exchange_n((T *)place, &seen, (T)value, false,  \
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
        *old = seen;                                                         \
        return done;                                                         \
    }

static bool swap(void *place, int bytes, uint64_t *old, uint64_t value)
{
    if (bytes == 2)
        SWAP(uint16_t)
    if (bytes == 4)
        SWAP(uint32_t)
    SWAP(uint64_t)
}

static void update(AT_LANE, const struct request *r, int part)
{
    int results = in->opcode->results, bytes = in->type[0]->bytes;
    const struct operand *o = &in->op[results + 1].list[part];
    struct buffer *b = r->buffer;
    uint64_t offset = r->offset[lane] + (uint64_t)part * bytes, old = 0, value;
    uint64_t given = get(w, o, lane),
             other = get(w, &in->op[results + 2], lane);
    memcpy(&old, b->data + offset, bytes);
    do
        value = in->type[0]->family == 'f'
                    ? new_float(in, old, given, b->kind != SHARED_ARRAY)
                    : new_value(in, old, given, other);
    while (!swap(b->data + offset, bytes, &old, value));
    if ((value ^ old) << (64 - 8 * bytes))
        w->changed = w->block->changed = true;
    uint8_t was = b->state[offset];
    was = was == NEVER_WRITTEN || was == IN_FLIGHT
              ? new_origin(w, in, lane, UNWRITTEN, b, offset)
          : was == SET ? SET
                       : was | SPOILED;
    uint8_t now = w->unset[o->id].lanes >> lane & 1
                      ? spoil(w, in, lane, w->unset[o->id].origin)
                  : in->choice == EXCHANGE ? SET
                                           : was;
    if (host_can_reach(b) && now != SET)
        blame(now, text("is stored for the host at %s", line_of(w, in, lane)));
    if (now != b->state[offset])
        memset(b->state + offset, now, bytes);
    if (results) {
        put(w, &in->op->list[part], lane, old);
        mark_unset(w, &in->op->list[part], 1U << lane,
                   was == SET ? 0 : ALL_LANES, was);
    }
}

static void atomic(AT_WARP, lanes mask)
{
    const struct operand *address = &in->op[in->opcode->results];
    struct request r;
    require_set(w, in, address, mask, "is used as an address");
    begin_request(&r, w, address, in->space, UPDATE,
                  in->type[0]->bytes * address[1].count, mask);
    if (settings.counting)
        count_request(w, &r);
    if (in->releases)
        fence(w, mask, !has(in, "cta"));
    begin_whole(in);
    while (next_piece(w, in, &r)) {
        note_piece(w, in, &r, false);
        EACH_LANE (l, r.lanes) {
            publish(w, l, r.address[l]);
            for (int part = 0; part < address[1].count; part++)
                update(w, in, l, &r, part);
            if (in->uses)
                subscribe(w, l, r.address[l]);
            if (in->uses && ((in->uses & STEERS) || w->order.any_fence[0] ||
                             w->block->order.fenced[0]))
                w->order.flag = r.address[l];
            w->last_store[l] = in - w->code;
        }
    }
    end_whole(in);
}

static void memory_fence(AT_WARP, lanes mask)
{
    if (in->choice != 0) // a proxy's fence orders nothing between threads
        fence(w, mask, !has(in, "cta"));
}

static bool prepare(struct instruction *in)
{
    int parts = in->op[in->opcode->results + 1].count,
        bytes = in->type[0]->bytes;
    in->use = UPDATE, in->variant = has(in, "cta");
    return in->choice >= 0 && bytes >= 2 && bytes <= 8 && parts * bytes <= 16 &&
           (!in->opcode->results || in->op->count == parts);
}

#define SCOPES "cta cluster gpu sys relaxed acquire release acq_rel "
#define MODIFIERS \
    SCOPES "global shared shared::cta shared::cluster noftz v2 v4 v8"
#define OPERATIONS "add min max and or xor inc dec exch cas"
// clang-format off
const struct opcode atomic_opcodes[] = {
    {"atom", "busf", 1, 3, .run = atomic, MODIFIERS, OPERATIONS, prepare},
    {"red", "busf", 0, 2, .run = atomic, MODIFIERS, OPERATIONS, prepare},
    {"membar", .run = memory_fence, "cta gl sys alias", "proxy"},
    {"fence", .run = memory_fence, SCOPES "sc mbarrier_init async alias "
     "global shared::cta shared::cluster tensormap::generic", "proxy"},
    {0}};
// clang-format on
