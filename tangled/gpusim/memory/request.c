// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/request.h"

void begin_request(struct request *r, const struct warp *w,
                   const struct operand *o, enum space space, enum use use,
                   unsigned bytes, lanes mask)
{
    uint64_t start = window(space), offset = o->offset;
    uint64_t keep = start ? UINT32_MAX : UINT64_MAX;
    const uint64_t *wide = longs(w, o);
    const uint32_t *narrow = words(w, o);
    r->space = space, r->use = use, r->bytes = r->alignment = bytes,
    r->left = mask;
    if (o->bytes == 8)
        for (int l = 0; l < 32; l++)
            r->address[l] = start + ((wide[l] + offset) & keep);
    else
        for (int l = 0; l < 32; l++)
            r->address[l] = start + ((narrow[l] + offset) & keep);
}

const char *verb(enum use use)
{
    return use < UPDATE ? "a load" : use == UPDATE ? "an atomic" : "a store";
}

static struct buffer *shared_array(struct block *b, uint32_t address)
{
    const struct program *p = b->launch->program;
    uint32_t i = (address + (1U << (TAG_SHIFT - 1))) >> TAG_SHIFT;
    if (!p->tagged)
        for (i = p->array_count - 1;
             i > 0 && address + 64 < p->arrays[i].address;)
            i--;
    return &b->arrays[MIN(i, p->array_count - 1)];
}

static struct buffer *buffer_for(AT_WARP, uint64_t address)
{
    if (is_shared(address))
        return shared_array(w->block, (uint32_t)address);
    struct buffer *b = __atomic_load_n(&in->last_buffer, __ATOMIC_RELAXED);
    if (b && address - b->base < b->bytes && !b->gone)
        return b;
    if (address >> 32 == window(LOCAL) >> 32)
        return &w->local;
    if (address >> 32 == window(PARAMETER) >> 32)
        return &w->block->launch->parameters;
    b = buffer_near(address);
    __atomic_store_n(&((struct instruction *)in)->last_buffer, b,
                     __ATOMIC_RELAXED);
    return b;
}

static void refuse(AT_LANE, const struct request *r, const struct buffer *b)
{
    uint64_t address = r->address[lane];
    const char *what = text("%s of %u byte%s", verb(r->use), r->bytes,
                            r->bytes > 1 ? "s" : "");
    if (!b && address < 1 << 20)
        fault(w, in, lane,
              "%s through a null pointer, outside any buffer\n"
              "was the pointer given its memory by cudaMalloc, and did that "
              "succeed?",
              what);
    if (!b && (address >> 44 == 2 || address >> 47))
        fault(w, in, lane,
              "%s at 0x%jx is far outside any buffer\nlook for an index "
              "that is negative or has overflowed",
              what, (uintmax_t)address);
    if (!b)
        fault(w, in, lane,
              "%s at 0x%jx is outside any buffer: it is a host pointer\n"
              "copy the data to memory from cudaMalloc, or use "
              "cudaMallocManaged; a "
              "pointer inside a structure needs the same",
              what, (uintmax_t)address);
    if (b->gone)
        fault(w, in, lane,
              "%s in %s that has been freed%s\nfree a buffer only after its "
              "last use",
              what, name_of(b), history_of(b));
    int64_t offset = (int64_t)(address - b->base);
    offset =
        b->kind == SHARED_ARRAY || b->kind == LOCALS ? (int32_t)offset : offset;
    if (offset >= 0 && (uint64_t)offset + r->bytes <= b->bytes)
        fault(w, in, lane,
              "%s at offset %jd in %s is misaligned%s\nthe address must be a "
              "multiple of %u: cast only a pointer that is, or use narrower "
              "accesses",
              what, (intmax_t)offset, name_of(b), history_of(b), r->alignment);
    fault(w, in, lane, "%s at offset %jd is outside %s, of %zu bytes%s\n%s",
          what, (intmax_t)offset, name_of(b), b->bytes, history_of(b),
          b->kind == SHARED_ARRAY && same(b->name, "(dynamic)")
              ? "its size in bytes is the third number of the launch"
          : b->made
              ? "test the index against the length, and give the allocation "
                "its size in bytes, not in elements"
              : "test the index against the length");
}

bool next_piece(AT_WARP, struct request *r)
{
    while (r->left) {
        unsigned first = FIRST_LANE(r->left);
        struct buffer *b = buffer_for(w, in, r->address[first]);
        bool usable = b && !b->gone && b->bytes >= r->bytes;
        uint64_t base = usable ? b->base : 0,
                 limit = usable ? b->bytes - r->bytes + 1 : 0;
        uint64_t low_bits = settings.off[ALIGNMENT] ? 0 : r->alignment - 1;
        uint64_t own = r->address[first] - base, good = 0;
        for (uint64_t l = 0; l < 32; l++) {
            uint64_t offset = r->address[l] - base;
            uint64_t fits =
                (offset < limit) & !(r->address[l] & low_bits) & r->left >> l;
            r->offset[l] = fits ? offset : own;
            good |= fits << l;
        }
        if (good >> first & 1) {
            for (unsigned l = 0; b->kind == LOCALS && l < 32; l++)
                r->offset[l] += l * b->bytes;
            r->buffer = b, r->lanes = good, r->left &= ~good;
            return true;
        }
        if (own < limit || !settings.off[ADDRESSES])
            refuse(w, in, first, r, b);
        r->left &= r->left - 1;
    }
    return false;
}
