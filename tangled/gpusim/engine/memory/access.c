// Tangled from the chapter sim-memory; edit that.
#include "gpusim/engine/rows.h"

INLINED bool guess_piece(AT_WARP, struct request *r, lanes mask,
                         const unsigned bytes)
{
    const struct operand *o = in->address;
    const uint64_t *wide = longs(w, o);
    bool shared = in->space == SHARED ||
                  (in->space == GENERIC && is_shared(wide[FIRST_LANE(mask)]));
    struct buffer *b =
        shared ? &w->block->arrays[in->last_array]
               : __atomic_load_n(&in->last_buffer, __ATOMIC_RELAXED);
    if (!b || b->gone || (b->bytes - bytes) >> 31 || b->base % bytes ||
        IS_HEARD(w->launch, requested))
        return false;
    uint64_t shift =
        o->offset - b->base + (in->space == SHARED ? window(SHARED) : 0);
    const uint32_t *narrow = words(w, o), limit = b->bytes - bytes;
    uint32_t *offset = r->offset;
    lanes bad = 0;
    if (o->bytes == 4) {
        ALL_32 (l)
            offset[l] = narrow[l] + (uint32_t)shift;
    } else {
        VECTOR uint32_t high[32];
        ALL_32 (l)
            offset[l] = wide[l] + shift, high[l] = (wide[l] + shift) >> 32;
        bad = lanes_above(high, 0);
    }
    if (mask &
        (bad | lanes_above(offset, limit) | lanes_with_bits(offset, bytes - 1)))
        return false;
    r->buffer = b;
    if (!shared) // for this warp, and for one soon after it
        __builtin_prefetch(b->data + offset[FIRST_LANE(mask)]),
            __builtin_prefetch(b->data + offset[FIRST_LANE(mask)] + 512),
            __builtin_prefetch(b->data + offset[FIRST_LANE(mask)] + 576);
    return true;
}

INLINED void complete_guess(const struct instruction *in, struct request *r,
                            lanes mask, const unsigned bytes)
{
    r->origin = 0, r->left = 0, r->background = NULL;
    r->use = in->use, r->bytes = r->alignment = bytes, r->role = IN_REGISTERS;
    find_runs(r, mask, bytes);
}

INLINED void unpack(AT_WARP, const struct operand *o, const char *rows,
                    const unsigned each, const unsigned pitch, lanes mask)
{
    uint32_t *to = words(w, o);
    uint64_t *wide = longs(w, o);
    int spare = in->type[0]->family == 's' ? 64 - 8 * (int)each : 0;
    if (each <= 4 && o->bytes == 4) {
        VECTOR uint32_t values[32];
        ALL_32 (l) {
            const char *at = rows + (size_t)l * pitch;
            uint32_t x = each == 4   ? *(uint32_t *)at
                         : each == 2 ? *(uint16_t *)at
                                     : *(uint8_t *)at;
            values[l] =
                each == 4
                    ? x
                    : (uint32_t)((int32_t)(x << spare % 32) >> spare % 32);
        }
        move_words(to, values, mask);
    } else if (each == 8 && mask == ALL_LANES) {
        ALL_32 (l)
            wide[l] = *(uint64_t *)(rows + (size_t)l * pitch);
    } else {
        EACH_LANE (l, mask) {
            uint64_t value = 0;
            memcpy(&value, rows + (size_t)l * pitch, each);
            put(w, o, l, (int64_t)(value << spare) >> spare);
        }
    }
}

INLINED void pack(struct warp *w, const struct operand *o, char *rows,
                  const unsigned each, const unsigned pitch)
{
    const uint32_t *from = words(w, o);
    const uint64_t *wide = longs(w, o);
    if (each == 8 || (o->bytes == 8 && !o->constant))
        ALL_32 (l)
            memcpy(rows + (size_t)l * pitch, &wide[l], each);
    else
        ALL_32 (l)
            if (each == 4)
                *(uint32_t *)(rows + (size_t)l * pitch) = from[l];
            else if (each == 2)
                *(uint16_t *)(rows + (size_t)l * pitch) = from[l];
            else
                rows[(size_t)l * pitch] = (char)from[l];
}

#ifdef __AVX512DQ__
INLINED __m512i gather_half(const struct buffer *b, const uint32_t *offset,
                            __mmask16 mask, const unsigned bytes)
{
    uint32_t first = offset[FIRST_LANE(mask)] & ~3U;
    __m512i past = _mm512_sub_epi32(_mm512_load_si512(offset),
                                    _mm512_set1_epi32((int)first));
    if (!_mm512_mask_cmpgt_epu32_mask(mask, past, _mm512_set1_epi32(127))) {
        lanes there = first_lanes(MIN((b->bytes + 3 - first) / 4, 32));
        return _mm512_permutex2var_epi32(
            _mm512_maskz_loadu_epi32(there, b->data + first),
            _mm512_srli_epi32(past, 2),
            _mm512_maskz_loadu_epi32(there >> 16, b->data + first + 64));
    }
    VECTOR uint32_t all[16] = {0};
    const char *data = b->data;
#pragma GCC unroll 16
    for (int l = 0; mask == 0xffff && l < 16; l++) {
        const char *at = data + (bytes < 4 ? offset[l] & ~3U : offset[l]);
        __asm__(""
                : "+r"(at)); // or the compiler would make a slow gather of them
        all[l] = *(const volatile uint32_t *)at;
    }
    EACH_LANE (l, mask == 0xffff ? 0 : mask)
        all[l] = *(const uint32_t *)(data + (offset[l] & ~3U));
    return _mm512_load_si512(all);
}

INLINED void gather_words(AT_WARP, const struct request *r, lanes mask,
                          const unsigned bytes)
{
    uint32_t *to = (uint32_t *)(w->registers + in->narrow[0]);
    for (int l = 0; l < 32; l += 16, mask >>= 16) {
        if (!(uint16_t)mask)
            continue;
        __m512i x = gather_half(r->buffer, r->offset + l, mask, bytes);
        if (bytes < 4) {
            __m512i within =
                _mm512_slli_epi32(_mm512_load_si512(r->offset + l), 3);
            x = _mm512_slli_epi32(_mm512_rorv_epi32(x, within), 32 - 8 * bytes);
            x = in->type[0]->family == 's'
                    ? _mm512_srai_epi32(x, 32 - 8 * bytes)
                    : _mm512_srli_epi32(x, 32 - 8 * bytes);
        }
        _mm512_store_si512(
            to + l,
            (uint16_t)mask == 0xffff
                ? x
                : _mm512_mask_mov_epi32(_mm512_load_si512(to + l), mask, x));
    }
}

INLINED void gather_quads(AT_WARP, const struct request *r)
{
    const char *data = r->buffer->data;
    uint32_t *to[4];
    for (int i = 0; i < 4; i++)
        to[i] = words(w, &in->op->list[i]);
    for (int l = 0; l < 32; l += 16) {
        const float *first = (const float *)(data + r->offset[l]);
        __m512i past = _mm512_sub_epi32(_mm512_load_si512(r->offset + l),
                                        _mm512_set1_epi32((int)r->offset[l]));
        if (!_mm512_test_epi32_mask(past, past)) { // one piece for all
            for (int i = 0; i < 4; i++)
                _mm512_store_ps(to[i] + l, _mm512_set1_ps(first[i]));
            continue;
        }
        __m512 x[4];
#define PIECE(n) \
    _mm_loadu_ps((const float *)(data + r->offset[l + 4 * (n) + i]))
        for (int i = 0; i < 4; i++) {
            x[i] = _mm512_insertf32x4(_mm512_broadcast_f32x4(PIECE(0)),
                                      PIECE(1), 1);
            x[i] = _mm512_insertf32x4(_mm512_insertf32x4(x[i], PIECE(2), 2),
                                      PIECE(3), 3);
        }
        __m512 low[] = {_mm512_unpacklo_ps(x[0], x[1]),
                        _mm512_unpacklo_ps(x[2], x[3])};
        __m512 high[] = {_mm512_unpackhi_ps(x[0], x[1]),
                         _mm512_unpackhi_ps(x[2], x[3])};
        _mm512_store_ps(to[0] + l, _mm512_shuffle_ps(low[0], low[1], 0x44));
        _mm512_store_ps(to[1] + l, _mm512_shuffle_ps(low[0], low[1], 0xee));
        _mm512_store_ps(to[2] + l, _mm512_shuffle_ps(high[0], high[1], 0x44));
        _mm512_store_ps(to[3] + l, _mm512_shuffle_ps(high[0], high[1], 0xee));
    }
}
#endif

// False if this host has no special code for the request.
INLINED bool load_quickly(AT_WARP, UNUSED struct request *r, UNUSED lanes mask,
                          UNUSED const unsigned each, UNUSED const int count)
{
#ifdef __AVX512DQ__
    if (each > 4 || (count > 1 && (count < 4 || mask != ALL_LANES)) ||
        r->buffer->base % 4)
        return false;
    if (IS_HEARD(w->launch, read)) {
        complete_guess(in, r, mask, each * count);
        ANNOUNCE(w->launch, read, w, in, r);
    }
    count == 1 ? gather_words(w, in, r, mask, each) : gather_quads(w, in, r);
    return true;
#else
    return false;
#endif
}

static __attribute__((noinline)) void
begin_generally(AT_WARP, struct request *r, unsigned bytes, lanes mask)
{
    begin_request(r, w, in->address, in->space, in->use, bytes, mask);
    if (in->use == VOLATILE_LOAD && in->uses & STEERS &&
        !(mask & WHERE(l, r->address[l] != r->address[FIRST_LANE(mask)])))
        r->use = STRONG_LOAD;
    ANNOUNCE(w->launch, requested, w, in, r);
    if (in->use != LOAD && in->use != STORE)
        begin_whole(w, in);
}

INLINED void load(AT_WARP, lanes mask, const unsigned each, const int count,
                  const bool plain)
{
    const struct operand *to = &in->op[0];
    const unsigned bytes = each * count;
    const bool direct = count == 1 && (plain ? each >= 4 : to->bytes == each);
    VECTOR char staged[32 * 32];
    char *rows = direct ? w->registers + in->narrow[0] : staged;
    struct request r;
    r.registers = to;
    if (plain && guess_piece(w, in, &r, mask, bytes)) {
        if (load_quickly(w, in, &r, mask, each, count))
            return;
        complete_guess(in, &r, mask, bytes);
        read_piece(w, in, &r, rows, bytes, bytes);
    } else {
        begin_generally(w, in, &r, bytes, mask);
        read_rows(w, in, &r, rows, bytes);
        end_whole(w);
    }
    for (int i = 0; !direct && i < count; i++)
        unpack(w, in, &to->list[i], staged + (size_t)i * each, each, bytes,
               mask);
}

INLINED void store(AT_WARP, lanes mask, const unsigned each, const int count,
                   const bool plain)
{
    const struct operand *from = &in->op[1];
    const unsigned bytes = each * count;
    const bool direct = count == 1 && plain && each >= 4;
    VECTOR char staged[32 * 32];
    const char *rows =
        direct ? w->registers + (each == 4 ? in->narrow : in->wide)[1] : staged;
    struct request r;
    r.registers = from;
    for (int i = 0; !direct && i < count; i++)
        pack(w, &from->list[i], staged + (size_t)i * each, each, bytes);
    if (plain && guess_piece(w, in, &r, mask, bytes)) {
        complete_guess(in, &r, mask, bytes);
        write_piece(w, in, &r, rows, bytes, bytes);
    } else {
        begin_generally(w, in, &r, bytes, mask);
        write_rows(w, in, &r, rows, bytes);
        end_whole(w);
    }
}

#define SIZES(FORM) \
    FORM(4, 1) FORM(4, 2) FORM(4, 4) FORM(8, 1) FORM(8, 2) FORM(2, 1) FORM(1, 1)
// clang-format off
#define FORM(each, count)                                   \
    static void load_##each##_##count(AT_WARP, lanes mask)  \
    { load(w, in, mask, each, count, true); }               \
    static void store_##each##_##count(AT_WARP, lanes mask) \
    { store(w, in, mask, each, count, true); }
SIZES(FORM)
#undef FORM
#define FORM(each, count) \
    {each, count, {store_##each##_##count, load_##each##_##count}},
static const struct form {
    int each, count;
    handler *run[2];
} forms[] = {SIZES(FORM)};
// clang-format on

static void load_any(AT_WARP, lanes mask)
{
    load(w, in, mask, MIN(in->type[0]->bytes, 8), in->op[0].count, false);
}

static void store_any(AT_WARP, lanes mask)
{
    store(w, in, mask, MIN(in->type[0]->bytes, 8), in->op[1].count, false);
}

static inline void load_parameter(AT_WARP, lanes mask)
{
    const char *from = w->launch->parameters.data + *longs(w, in->address) +
                       in->address->offset;
    for (const struct operand *o = in->op->list;
         o < in->op->list + in->op->count; from += o++->bytes) {
        uint64_t value = *(const uint64_t *)from, *wide = longs(w, o);
        if (o->bytes == 4)
            fill_words(words(w, o), (uint32_t)value, mask);
        else if (mask == ALL_LANES)
            ALL_32 (l)
                wide[l] = value;
        else
            EACH_LANE (l, mask)
                wide[l] = value;
    }
}

#ifdef __AVX512DQ__
INLINED bool load_half(__m512i *to, const struct buffer *b,
                       const char *addresses, uint64_t shift, const bool wide)
{
    uint64_t first =
        wide ? *(const uint64_t *)addresses : *(const uint32_t *)addresses;
    uint64_t at = wide ? first + shift : (uint32_t)(first + shift),
             room = (b->bytes - at) / 4;
    if (at >= b->bytes || (at | b->base) % 4 || (wide && room < 32))
        return false;
    __m512i index = _mm512_load_si512(addresses), limit;
    if (wide) {
        __m512i all = _mm512_set1_epi64((int64_t)first);
        __m512i low = _mm512_ror_epi64(_mm512_sub_epi64(index, all), 2);
        __m512i high = _mm512_ror_epi64(
            _mm512_sub_epi64(_mm512_load_si512(addresses + 64), all), 2);
        if (_mm512_cmpge_epu64_mask(_mm512_max_epu64(low, high),
                                    _mm512_set1_epi64((int64_t)MIN(room, 32))))
            return false;
        index = _mm512_permutex2var_epi32(low,
                                          _mm512_set_epi32(30, 28, 26, 24, 22,
                                                           20, 18, 16, 14, 12,
                                                           10, 8, 6, 4, 2, 0),
                                          high);
        __builtin_prefetch(b->data + at + 512);
    } else {
        index = _mm512_ror_epi32(
            _mm512_sub_epi32(index, _mm512_set1_epi32((int)first)), 2);
        limit = _mm512_set1_epi32((int)MIN(room, 32));
        if (_mm512_cmpge_epu32_mask(index, limit))
            return false;
    }
    *to = _mm512_permutex2var_epi32(_mm512_loadu_si512(b->data + at), index,
                                    _mm512_loadu_si512(b->data + at + 64));
    return true;
}

static __attribute__((noinline)) void announce_load(AT_WARP, struct buffer *b,
                                                    uint32_t shift)
{
    struct request r;
    const uint32_t *narrow = words(w, in->address);
    const uint64_t *wide = longs(w, in->address);
    if (in->address->bytes == 4)
        ALL_32 (l)
            r.offset[l] = narrow[l] + shift;
    else
        ALL_32 (l)
            r.offset[l] = (uint32_t)wide[l] + shift;
    r.buffer = b, r.registers = in->op, w->next = in + 1;
    complete_guess(in, &r, ALL_LANES, 4);
    ANNOUNCE(w->launch, read, w, in, &r);
}

INLINED void load_word(AT_WARP, lanes mask, const bool wide)
{
    struct buffer *b = wide
                           ? __atomic_load_n(&in->last_buffer, __ATOMIC_RELAXED)
                           : &w->block->arrays[in->last_array];
    const char *addresses = w->registers + (wide ? in->wide : in->narrow)[1];
    __m512i *to = (__m512i *)(w->registers + in->narrow[0]), low, high;
    if (mask != ALL_LANES || IS_HEARD(w->launch, requested) || !b || b->gone)
        return step(w, in, mask);
    uint64_t shift = in->address->offset - b->base;
    if (!load_half(&low, b, addresses, shift, wide) ||
        !load_half(&high, b, addresses + (wide ? 128 : 64), shift, wide))
        return step(w, in, mask);
    if (IS_HEARD(w->launch, read))
        announce_load(w, in, b, shift);
    to[0] = low, to[1] = high;
    if (!w->watchers)
        in[1].go(w, in + 1, mask);
}

static void load_shared_word(AT_WARP, lanes mask)
{
    load_word(w, in, mask, false);
}

static void load_global_word(AT_WARP, lanes mask)
{
    load_word(w, in, mask, true);
}
#endif

static void go_parameter(AT_WARP, lanes mask)
{
    load_parameter(w, in, mask);
    in[1].go(w, in + 1, mask);
}

handler *fast_access(const struct instruction *in)
{
#ifdef __AVX512DQ__
    if (in->run == load_4_1 && in->space == SHARED && in->address->bytes == 4)
        return load_shared_word;
    if (in->run == load_4_1 && in->space != SHARED && in->address->bytes == 8)
        return load_global_word;
#endif
    return in->run == load_parameter ? go_parameter : step;
}

static bool prepare(struct instruction *in)
{
    bool loads = *in->text == 'l';
    const struct operand *values = &in->op[!loads];
    int each = MIN(in->type[0]->bytes, 8);
    bool strong =
        in->acquires || in->releases || has(in, "relaxed") ||
        (in->toolkit && in->space != LOCAL && (has(in, "cg") || has(in, "cv")));
    in->use = (loads ? LOAD : STORE) + (strong ? 2 : has(in, "volatile"));
    in->read_only = has(in, "nc");
    bool fits = true; // its values have registers of their own size
    for (const struct operand *o = values->list;
         o < values->list + values->count; o++)
        fits &= o->bytes == MAX(each, 4) || o->constant;
    if (!in->address || !values->count || each * values->count > 32)
        return false;
    if (loads && in->space == PARAMETER && in->address->constant && fits &&
        each >= 4)
        in->run = load_parameter, in->flow = OWN_FLOW;
    bool guessable = in->space != LOCAL && in->space != PARAMETER &&
                     (in->space == SHARED || in->address->bytes == 8);
    for (const struct form *f = forms; f < forms + COUNT_OF(forms); f++)
        if (f->each == each && f->count == values->count && fits && guessable &&
            in->use == (loads ? LOAD : STORE))
            in->run = f->run[loads];
    return true;
}

// For a plain load that turns out to be the guess of a compare-and-swap.
void make_strong(struct instruction *in)
{
    in->use = STRONG_LOAD;
    if (in->flow == ACCESSES)
        in->run = load_any;
}

#define MODIFIERS                                                      \
    "global shared shared::cta shared::cluster local const param "     \
    "param::entry param::func v2 v4 v8 weak volatile relaxed acquire " \
    "release cta cluster gpu sys nc ca cg cs lu cv wb wt"
// clang-format off
const struct opcode access_opcodes[] = {
    {"ld", "busf", 1, 2, ACCESSES, load_any, MODIFIERS, .prepare = prepare},
    {"ldu", "busf", 1, 2, ACCESSES, load_any, MODIFIERS, .prepare = prepare},
    {"st", "busf", 0, 2, ACCESSES, store_any, MODIFIERS, .prepare = prepare},
    {0}};
// clang-format on
