// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/request.h"
#include "gpusim/memory/unset.h"
#include <pthread.h>

static pthread_mutex_t turn = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;

static bool must_be_whole(const struct instruction *in)
{
    bool other_blocks_see = in->space == GLOBAL || in->space == GENERIC;
    return other_blocks_see && in->use != LOAD && in->use != STORE;
}

void begin_whole(const struct instruction *in)
{
    if (must_be_whole(in))
        pthread_mutex_lock(&turn);
}

void end_whole(const struct instruction *in)
{
    if (must_be_whole(in))
        pthread_mutex_unlock(&turn);
}

#define SCALAR(x) __asm__("" : "+r"(x))
#define GATHER(name, T, view)                                           \
    static void name(struct warp *w, const struct operand *o,           \
                     const struct request *r, const char *data)         \
    {                                                                   \
        lanes mask = r->lanes;                                          \
        T some[32], value, *own = view(w, o), *to = ~mask ? some : own; \
        _Pragma("GCC unroll 32") for (int l = 0; l < 32; l++)           \
        {                                                               \
            memcpy(&value, data + r->offset[l], sizeof value);          \
            SCALAR(value);                                              \
            ((volatile __typeof__(T) *)to)[l] = value;                  \
        }                                                               \
        EACH_LANE (l, ~mask ? mask : 0)                                 \
            own[l] = some[l];                                           \
        w->unset[o->id].lanes &= ~mask;                                 \
    }
GATHER(gather_words, uint32_t, words)
GATHER(gather_longs, uint64_t, longs)

static bool all_read_shared(const struct warp *w, const struct request *r)
{
    const uint8_t *marks = r->buffer->marks;
    unsigned mark = current_mark(w, r->buffer),
             differs = !marks || r->use != LOAD;
    for (unsigned word = 0; !differs && word < r->bytes / 4; word++)
#pragma GCC unroll 32
        for (int l = 0; l < 32; l++) {
            differs |= marks[r->offset[l] / 4 + word] ^ mark;
            SCALAR(differs);
        }
    return !differs;
}

static bool all_set(const struct request *r)
{
    uint32_t differs = 0, marks;
    for (unsigned at = 0; at < r->bytes; at += 4)
#pragma GCC unroll 32
        for (int l = 0; l < 32; l++) {
            memcpy(&marks, r->buffer->state + r->offset[l] + at, 4);
            differs |= marks ^ SET * 0x01010101U;
            SCALAR(differs);
        }
    return !differs;
}

static bool load_by_eights(struct warp *w, const struct operand *o,
                           const struct request *r)
{
    const struct buffer *b = r->buffer;
    uint64_t due = current_mark(w, b) * 0x0101010101010101U, differs = 0;
    uint32_t *to = words(w, o);
    for (const uint64_t *at = r->offset; at < r->offset + 32;
         at += 8, to += 8) {
        uint64_t step = at[1] - at[0],
                 eight = b->marks[*at / 4] * 0x0101010101010101U;
        for (uint64_t i = 0; i < 8; i++)
            differs |= at[i] ^ (at[0] + (step ? 4 * i : 0));
        if (differs)
            return false;
        uint32_t first;
        memcpy(&first, b->data + *at, 4);
        if (step)
            memcpy(&eight, b->marks + *at / 4, 8),
                memcpy(to, b->data + *at, 32);
        for (int i = 0; !step && i < 8; i++)
            to[i] = first;
        differs |= eight ^ due;
    }
    w->unset[o->id].lanes = 0;
    return !differs;
}

static bool load_quickly(AT_WARP, struct request *r, lanes mask)
{
    const struct operand *to = &in->op[0];
    if (!in->variant || !next_piece(w, in, r))
        return false;
    r->left = mask;
    if (r->lanes == ALL_LANES && r->bytes == 4 && r->use == LOAD &&
        r->buffer->marks && load_by_eights(w, to, r))
        return true;
    bool marked = r->lanes == mask && all_read_shared(w, r);
    if (!marked && (r->lanes != mask || !all_set(r)))
        return false;
    for (ptrdiff_t i = 0; i < to->count; i++)
        (to->bytes == 4 ? gather_words : gather_longs)(
            w, &to->list[i], r, r->buffer->data + i * to->bytes);
    if (!marked)
        note_piece(w, in, r, true);
    return true;
}

static bool is_flag(const struct instruction *in, const struct request *r)
{
    bool uniform = in->uses & STEERS;
    EACH_LANE (l, r->left)
        uniform &= r->address[l] == r->address[FIRST_LANE(r->left)];
    return uniform;
}

static void load(AT_WARP, lanes mask)
{
    const struct operand *to = &in->op[0];
    unsigned each = in->type[0]->bytes;
    struct request r;
    require_set(w, in, &in->op[1], mask, "is used as an address");
    begin_request(&r, w, &in->op[1], in->space, in->use, each * to->count,
                  mask);
    if (in->use == VOLATILE_LOAD && is_flag(in, &r))
        r.use = STRONG_LOAD;
    if (settings.counting)
        count_request(w, &r);
    begin_whole(in);
    if (!load_quickly(w, in, &r, mask)) {
        struct payload payloads[32];
        read_payloads(w, in, &r, payloads);
        EACH_LANE (l, mask)
            for (int i = 0; i < to->count; i++)
                unpack(w, in, l, &to->list[i], &payloads[l], i * each, each);
    }
    EACH_LANE (l, in->use == LOAD ? 0 : mask)
        subscribe(w, l, r.address[l]);
    end_whole(in);
}

static void load_parameter(AT_WARP, lanes mask)
{
    const char *from = w->block->launch->parameters.data +
                       get(w, &in->op[1], 0) + in->op[1].offset;
    uint64_t value = 0, *wide = longs(w, in->op);
    uint32_t *narrow = words(w, in->op);
    memcpy(&value, from, 8); // the parameters have that much to spare
    if (in->op->bytes == 8)
        for (uint64_t l = 0; l < 32; l++)
            wide[l] = (uint64_t)mask >> l & 1 ? value : wide[l];
    else
        for (int l = 0; l < 32; l++)
            narrow[l] = mask >> l & 1 ? (uint32_t)value : narrow[l];
    w->unset[in->op->id].lanes &= ~mask;
}

static void pack_words(const struct warp *w, const struct operand *o,
                       struct payload *payloads, unsigned at)
{
    const uint32_t *from = words(w, o);
    struct unset unset = w->unset[o->id];
    for (int l = 0; l < 32; l++) {
        memcpy(payloads[l].data + at, &from[l], 4);
        memset(payloads[l].state + at,
               unset.lanes >> l & 1 ? unset.origin : SET, 4);
    }
}

static void store(AT_WARP, lanes mask)
{
    const struct operand *from = &in->op[1];
    unsigned each = in->type[0]->bytes;
    struct request r;
    struct payload payloads[32];
    require_set(w, in, &in->op[0], mask, "is used as an address");
    begin_request(&r, w, &in->op[0], in->space, in->use, each * from->count,
                  mask);
    if (settings.counting)
        count_request(w, &r);
    for (int i = 0; i < from->count; i++)
        if (each == 4 && (from->list[i].bytes == 4 || from->list[i].constant))
            pack_words(w, &from->list[i], payloads, 4 * i);
        else
            EACH_LANE (l, mask)
                pack(w, &from->list[i], l, &payloads[l], i * each, each);
    if (in->releases)
        fence(w, mask, !has(in, "cta"));
    begin_whole(in);
    EACH_LANE (l, in->use == STORE ? 0 : mask)
        publish(w, l, r.address[l]);
    write_payloads(w, in, &r, payloads);
    end_whole(in);
    uint32_t place = in - w->code;
    mask = in->space == LOCAL ? 0 : mask;
    for (int l = 0; l < 32; l++)
        w->last_store[l] = mask >> l & 1 ? place : w->last_store[l];
}

static bool prepare(struct instruction *in)
{
    bool loads = *in->text == 'l';
    const struct operand *values = &in->op[!loads];
    int each = in->type[0]->bytes;
    bool strong =
        in->acquires || in->releases || has(in, "relaxed") ||
        (in->toolkit && in->space != LOCAL && (has(in, "cg") || has(in, "cv")));
    in->use = (loads ? LOAD : STORE) + (strong ? 2 : has(in, "volatile"));
    in->variant = true; // it fills its registers exactly
    for (int i = 0; i < values->count; i++)
        in->variant &= values->list[i].bytes == each;
    if (loads && in->space == PARAMETER && in->op[1].constant && in->variant &&
        values->count == 1)
        in->run = load_parameter;
    return each <= 8 && values->count && each * values->count <= 32;
}

#define MODIFIERS                                                      \
    "global shared shared::cta shared::cluster local const param "     \
    "param::entry param::func v2 v4 v8 weak volatile relaxed acquire " \
    "release cta cluster gpu sys nc ca cg cs lu cv wb wt"
// clang-format off
const struct opcode access_opcodes[] = {
    {"ld", "busf", 1, 2, .run = load, MODIFIERS, .prepare = prepare},
    {"ldu", "busf", 1, 2, .run = load, MODIFIERS, .prepare = prepare},
    {"st", "busf", 0, 2, .run = store, MODIFIERS, .prepare = prepare},
    {0}};
// clang-format on
