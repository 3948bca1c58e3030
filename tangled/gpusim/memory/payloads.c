// Tangled from the chapter sim-memory; edit that.
#include "gpusim/arithmetic/formats.h"
#include "gpusim/memory/request.h"
#include "gpusim/memory/unset.h"

static void find_origins(AT_LANE, const struct request *r, struct payload *p)
{
    const struct buffer *b = r->buffer;
    uint64_t offset = r->offset[lane], start = offset / 16 * 16;
    if (memchr(p->state, IN_FLIGHT, r->bytes))
        blame_copy(w, in, lane, b, offset);
    if (!memchr(p->state, NEVER_WRITTEN, r->bytes) ||
        (b->kind == LOCALS && has(in, "param")))
        return;
    size_t end = b->kind == LOCALS ? 32 * b->bytes : b->bytes;
    bool padding = memchr(b->state + start, SET, MIN(16, end - start));
    uint8_t origin = new_origin(w, in, lane, UNWRITTEN, b,
                                b->kind == LOCALS ? offset % b->bytes : offset);
    for (unsigned i = 0; i < r->bytes; i++)
        if (p->state[i] == NEVER_WRITTEN)
            p->state[i] = padding ? origin & ~SPOILED : origin;
}

void read_payloads(AT_WARP, struct request *r, struct payload *payloads)
{
    static const uint8_t set[32] = {[0 ... 31] = SET};
    EACH_LANE (l, settings.off[ADDRESSES] ? r->left : 0)
        memset(payloads[l].data, 0, 32), memset(payloads[l].state, SET, 32);
    while (next_piece(w, in, r)) {
        EACH_LANE (l, r->lanes) {
            memcpy(payloads[l].data, r->buffer->data + r->offset[l], r->bytes);
            memcpy(payloads[l].state, r->buffer->state + r->offset[l],
                   r->bytes);
            if (memcmp(payloads[l].state, set, r->bytes) != 0)
                find_origins(w, in, l, r, &payloads[l]);
        }
        note_piece(w, in, r, false);
    }
}

void write_payloads(AT_WARP, struct request *r, const struct payload *payloads)
{
    while (next_piece(w, in, r)) {
        EACH_LANE (l, host_can_reach(r->buffer) ? r->lanes : 0)
            for (unsigned i = 0; i < r->bytes; i++)
                if (is_spoiled(payloads[l].state[i]))
                    blame(payloads[l].state[i],
                          text("is stored for the host at %s",
                               line_of(w, in, l)));
        store_piece(w, in, r, payloads);
    }
}

static void for_one_lane(struct request *r, unsigned lane, uint64_t address,
                         enum use use, unsigned bytes)
{
    r->use = use, r->bytes = bytes, r->alignment = 1, r->left = 1U << lane;
    for (int l = 0; l < 32; l++)
        r->address[l] = address;
}

void read_lane(AT_LANE, enum space space, uint64_t address, unsigned bytes,
               struct payload *payload)
{
    struct request r;
    struct payload all[32];
    for_one_lane(&r, lane, generic(space, address), LOAD, bytes);
    read_payloads(w, in, &r, all);
    *payload = all[lane];
}

void write_lane(AT_LANE, enum space space, uint64_t address, unsigned bytes,
                const struct payload *payload)
{
    struct request r;
    struct payload all[32];
    all[lane] = *payload;
    for_one_lane(&r, lane, generic(space, address), STORE, bytes);
    write_payloads(w, in, &r, all);
}

void pack(const struct warp *w, const struct operand *o, unsigned lane,
          struct payload *p, unsigned at, unsigned bytes)
{
    uint64_t value = get(w, o, lane);
    struct unset unset = w->unset[o->id];
    for (unsigned i = 0; i < bytes; i++, value >>= 8) {
        p->data[at + i] = (uint8_t)value;
        p->state[at + i] = unset.lanes >> lane & 1 ? unset.origin : SET;
    }
}

void unpack(AT_LANE, const struct operand *o, const struct payload *p,
            unsigned at, unsigned bytes)
{
    uint64_t value = 0;
    bool set = false;
    for (unsigned i = bytes; i-- > 0;)
        value = value << 8 | p->data[at + i], set |= p->state[at + i] == SET;
    if (in->type[0]->family == 's' && in->type[0]->bytes == (int)bytes)
        value = extend(in->type[0], value);
    put(w, o, lane, value);
    mark_unset(w, o, 1U << lane, set ? 0 : ALL_LANES, p->state[at]);
}
