// Tangled from the chapter sim-memory; edit that.
#include "gpusim/engine/rows.h"

void blank_request(struct request *r, enum use use, unsigned bytes,
                   enum role role)
{
    r->use = use, r->bytes = r->alignment = bytes, r->role = role;
    r->left = 0, r->background = NULL, r->space = GENERIC;
    memset(r->address, 0, sizeof r->address);
}

void begin_request(struct request *r, const struct warp *w,
                   const struct operand *o, enum space space, enum use use,
                   unsigned bytes, lanes mask)
{
    uint64_t start = window(space), offset = o->offset;
    uint64_t keep = start ? UINT32_MAX : UINT64_MAX;
    const uint64_t *wide = longs(w, o);
    const uint32_t *narrow = words(w, o);
    r->space = space, r->use = use, r->bytes = r->alignment = bytes;
    r->left = mask, r->role = IN_REGISTERS, r->background = NULL;
    if (o->bytes == 8)
        ALL_32 (l)
            r->address[l] = start + ((wide[l] + offset) & keep);
    else
        ALL_32 (l)
            r->address[l] = start + ((narrow[l] + offset) & keep);
}

const char *verb(enum use use)
{
    return use < UPDATE ? "a load" : use == UPDATE ? "an atomic" : "a store";
}

void require_multiple(AT_LANE, uint64_t value, unsigned of, const char *what)
{
    if (value % of)
        ANNOUNCE(w->launch, misaligned, w, in, lane, what, NULL, of);
}

static struct buffer *shared_array(struct block *b, uint32_t address,
                                   uint32_t *number, uint64_t *base)
{
    const struct program *p = b->launch->program;
    uint32_t rounded = address + (1U << (TAG_SHIFT - 1));
    uint32_t rank = p->traits & SPANS_BLOCKS ? rounded >> RANK_SHIFT : 0;
    if (rank > b->cluster->size)
        rank = 0;
    address -= rank << RANK_SHIFT;
    uint32_t i = (rounded - (rank << RANK_SHIFT)) >> TAG_SHIFT;
    if (!p->tagged)
        for (i = p->array_count - 1;
             i > 0 && address + 64 < p->arrays[i].address;)
            i--;
    if (*number != (i = MIN(i, p->array_count - 1)))
        *number = i;
    struct buffer *found =
        &(rank ? b->cluster->blocks + rank - 1 : b)->arrays[i];
    *base = found->base + (rank << RANK_SHIFT);
    return found;
}

static bool is_within_reach(const struct launch *l, const struct buffer *b)
{
    return b && !b->gone &&
           (!is_global(b) || b->gpu < 0 || l->gpus >> b->gpu & 1);
}

static struct buffer *buffer_for(AT_WARP, uint64_t address, uint64_t *base)
{
    struct instruction *memory = (struct instruction *)in;
    if (is_shared(address))
        return shared_array(w->block, address, &memory->last_array, base);
    struct buffer *b = __atomic_load_n(&in->last_buffer, __ATOMIC_RELAXED);
    if (address >> 32 == window(LOCAL) >> 32)
        b = &w->local;
    else if (address >> 32 == window(PARAMETER) >> 32)
        b = &w->launch->parameters;
    else if ((!b || address - b->base >= b->bytes || b->gone) &&
             is_within_reach(w->launch, b = w->launch->services->buffer_near(
                                            w->launch, address)))
        __atomic_store_n(&memory->last_buffer, b, __ATOMIC_RELAXED);
    *base = b ? b->base : 0;
    return b;
}

static void note_misaligned(AT_WARP, struct request *r, unsigned lane)
{
    ANNOUNCE(w->launch, misaligned, w, in, lane,
             text("%s of %u bytes at offset %ju in %s", verb(r->use), r->bytes,
                  (uintmax_t)offset_of(r, lane), name_of(r->buffer)),
             r->buffer, r->alignment);
    r->alignment = 1;
}

bool next_piece(AT_WARP, struct request *r)
{
    for (; r->left; r->left &= r->left - 1) {
        unsigned first = FIRST_LANE(r->left);
        uint64_t base;
        struct buffer *b = buffer_for(w, in, r->address[first], &base);
        uint64_t own = r->address[first] - base;
        if (!is_within_reach(w->launch, b) || b->bytes < r->bytes ||
            own > b->bytes - r->bytes) {
            ANNOUNCE(w->launch, strayed, w, in, first, r, b, (int64_t)own);
            continue;
        }
        r->buffer = b, r->origin = own >> 32 << 32, base += r->origin;
        uint64_t limit = MIN(b->bytes - r->bytes - r->origin, UINT32_MAX);
        lanes good = r->left & WHERE(l, r->address[l] - base <= limit);
        ALL_32 (l)
            r->offset[l] = r->address[l] - base;
        uint32_t low_bits = r->alignment - 1;
        lanes askew =
            good & WHERE(l, ((uint32_t)r->address[l] & low_bits) != 0);
        if (askew)
            note_misaligned(w, in, r, FIRST_LANE(askew));
        if (b->kind == LOCALS)
            ALL_32 (l)
                r->offset[l] += l * (uint32_t)b->bytes;
        find_runs(r, good, r->bytes);
        r->left &= ~good;
        return true;
    }
    return false;
}

// The compiler makes a copy of a known size into one or two instructions.
#define BY_SIZE(function, ...)                                       \
    (r->bytes == 16 && pitch == 16 ? function(__VA_ARGS__, 16, 16)   \
     : r->bytes == 4 && pitch == 4 ? function(__VA_ARGS__, 4, 4)     \
     : r->bytes == 4               ? function(__VA_ARGS__, 4, pitch) \
     : r->bytes == 8               ? function(__VA_ARGS__, 8, pitch) \
                                   : function(__VA_ARGS__, r->bytes, pitch))

void read_rows(AT_WARP, struct request *r, void *rows, unsigned pitch)
{
    lanes unserved = r->left;
    for (; next_piece(w, in, r); unserved &= ~r->lanes)
        BY_SIZE(read_piece, w, in, r, rows);
    EACH_LANE (l, unserved)
        memset((char *)rows + (size_t)l * pitch, 0, r->bytes);
}

void write_rows(AT_WARP, struct request *r, const void *rows, unsigned pitch)
{
    while (next_piece(w, in, r))
        BY_SIZE(write_piece, w, in, r, rows);
}

static void for_one_lane(struct request *r, unsigned lane, uint64_t address)
{
    r->left = 1U << lane, r->address[lane] = address, r->alignment = 1;
}

uint64_t read_value(AT_LANE, uint64_t address, unsigned bytes, enum role role)
{
    struct request r;
    uint64_t values[32];
    blank_request(&r, LOAD, bytes, role);
    for_one_lane(&r, lane, address);
    values[lane] = 0;
    read_rows(w, in, &r, values, sizeof *values);
    return values[lane];
}

void write_value(AT_LANE, uint64_t address, unsigned bytes, uint64_t value)
{
    struct request r;
    uint64_t values[32];
    blank_request(&r, STORE, bytes, PLAIN);
    for_one_lane(&r, lane, address);
    values[lane] = value;
    write_rows(w, in, &r, values, sizeof *values);
}

void begin_whole(AT_WARP)
{
    if (in->space == GLOBAL || in->space == GENERIC) {
        pthread_mutex_lock(w->launch->whole);
        w->block->cluster->worker->holds_whole = true;
    }
}

void end_whole(struct warp *w)
{
    struct worker *me = w->block->cluster->worker;
    if (me->holds_whole)
        me->holds_whole = false, pthread_mutex_unlock(w->launch->whole);
}
