// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/request.h"
#include "gpusim/memory/unset.h"
#include "gpusim/memory/host.h"

#define READ(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define WRITE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

static bool conflict(stamp mine, stamp other, bool shared)
{
    enum use a = MIN(USE_OF(mine), USE_OF(other)),
             b = MAX(USE_OF(mine), USE_OF(other));
    if (!(mine & other & 15) || b < UPDATE)
        return false;
    if (b == AGREED_STORE)
        return a >= UPDATE;
    if (a == VOLATILE_LOAD && b == VOLATILE_STORE)
        return shared || (SERIAL_OF(mine) == SERIAL_OF(other) &&
                          THREAD_OF(mine) / 32 == THREAD_OF(other) / 32);
    return a == LOAD || a == STORE || b == STORE;
}

static _Noreturn void report(AT_LANE, const struct request *r,
                             const struct cell *cell, int slot, stamp other)
{
    const struct launch *l = w->block->launch;
    const struct buffer *b = r->buffer;
    const char *place = site_name(cell->sites[slot]);
    char *start = text("race: %s of byte %ju of %s", verb(r->use),
                       (uintmax_t)r->offset[lane], name_of(b));
    if (SERIAL_OF(other) < l->work->first) {
        const struct work *earlier =
            unfinished(l->work->view, SERIAL_OF(other));
        fault(w, in, lane,
              "%s, and %s%s%s by %s in another stream%s\nthis kernel was "
              "launched at %s\nput both in one stream, or make this one wait "
              "with "
              "cudaStreamWaitEvent",
              start, verb(USE_OF(other)), earlier->kernel ? " at " : "",
              earlier->kernel ? place : "", work_name(earlier), history_of(b),
              trace_name(&l->work->trace));
    }
    char *thread = thread_name(l, THREAD_OF(other));
    if (SERIAL_OF(other) != w->block->serial)
        fault(w, in, lane,
              "%s, unordered with %s by %s of %s (%s)%s\nblocks run in any "
              "order: use an atomic operation, or split the kernel in two; a "
              "flag or a "
              "lock needs __threadfence()",
              start, verb(USE_OF(other)), thread,
              block_name(l, block_number(l, SERIAL_OF(other) - l->work->first)),
              place, history_of(b));
    fault(w, in, lane,
          "%s, with no barrier since %s by %s (%s)%s\nput %s between the two, "
          "or use an atomic operation if both update the value",
          start, verb(USE_OF(other)), thread, place, history_of(b),
          THREAD_OF(other) / 32 == w->index ? "__syncwarp() or __syncthreads()"
                                            : "__syncthreads()");
}

void blame_copy(AT_LANE, const struct buffer *b, uint64_t offset)
{
    fault(
        w, in, lane,
        "it loads byte %ju of %s before the asynchronous copy to it "
        "(%s) has been waited for\nwait for the copy's group or its mbarrier "
        "first; "
        "to read another thread's copy takes a barrier after the wait as well",
        (uintmax_t)offset, name_of(b),
        b->cells ? site_name(b->cells[offset / 4].sites[0]) : "earlier");
}

struct probe {
    struct cell *cells;
    stamp floor, mine; // without the lane and the bytes
    unsigned skew;     // of the buffer's start, within a word
    bool shared;
};

static struct probe probe_for(const struct warp *w, const struct request *r)
{
    const struct block *b = w->block;
    bool shared = r->buffer->kind == SHARED_ARRAY;
    const struct cell *cells = shared ? NULL : r->buffer->cells;
    for (int l = 0; cells && l < 32; l += 2)
        __builtin_prefetch(&cells[r->offset[l] / 4]);
    if (host_can_reach(r->buffer))
        EACH_LANE (l, r->lanes)
            touch_page(r->buffer, r->offset[l], b->serial);
    return (struct probe){b->order.blind ? NULL : r->buffer->cells,
                          shared ? STAMP(b->serial, b->order.barrier, 0)
                                 : STAMP(b->launch->work->horizon, 0, 0),
                          STAMP(b->serial, w->order.clock, 32 * w->index) |
                              r->use << 4,
                          r->buffer->base % 4, shared};
}

static bool drew_ticket(const struct block *b, uint64_t address)
{
    for (const struct warp *w = b->warps; w < b->warps + b->warp_count; w++)
        if (w->order.flag == address)
            return true;
    return false;
}

static void compare(AT_LANE, const struct request *r, const struct probe *p,
                    const struct cell *cell, int slot, stamp mine, stamp other)
{
    bool off = !p->shared && settings.off[GLOBAL_RACES] &&
               SERIAL_OF(other) >= w->block->launch->work->first;
    bool past_scope = r->use == UPDATE && in->variant &&
                      SERIAL_OF(other) != SERIAL_OF(mine) &&
                      (mine & other & 15);
    if (!off && (past_scope || conflict(mine, other, p->shared)) &&
        !ordered(w, lane, other) &&
        !(r->use == STORE && USE_OF(other) == UPDATE &&
          drew_ticket(w->block, r->address[lane])))
        report(w, in, lane, r, cell, slot, other);
}

static bool is_old(const struct cell *cell, stamp floor)
{
    return (READ(cell->stamps[0]) < floor) & (READ(cell->stamps[1]) < floor) &
           (READ(cell->stamps[2]) < floor);
}

static unsigned bytes_of(uint64_t offset, unsigned bytes)
{
    return bytes >= 4 ? 15 : ((1U << bytes) - 1) << offset % 4 & 15;
}

static int distance(const struct warp *w, stamp mine, stamp other, stamp floor)
{
    if (other < floor)
        return -1;
    int apart = SERIAL_OF(mine) != SERIAL_OF(other)             ? 6
                : TIME_OF(other) < w->block->order.barrier      ? 0
                : THREAD_OF(mine) / 32 != THREAD_OF(other) / 32 ? 4
                : THREAD_OF(mine) != THREAD_OF(other)           ? 2
                                                                : 0;
    return apart + (USE_OF(mine) != USE_OF(other));
}

static void note_word(AT_LANE, const struct request *r, const struct probe *p,
                      struct cell *cell, stamp mine)
{
    stamp old[3] = {READ(cell->stamps[0]), READ(cell->stamps[1]),
                    READ(cell->stamps[2])};
    for (int slot = 0; slot < 3; slot++)
        if (old[slot] >= p->floor &&
            (slot == 0 || ((old[slot] ^ mine) & 0x70) || r->use == UPDATE))
            compare(w, in, lane, r, p, cell, slot, mine, old[slot]);
    int slot = distance(w, mine, old[1], p->floor) >
                       distance(w, mine, old[2], p->floor)
                   ? 2
                   : 1;
    cell->sites[slot] = in->site;
    WRITE(cell->stamps[slot], mine);
}

static bool is_settled(const struct cell *cell, const struct probe *p)
{
    const stamp far =
        p->shared ? STAMP(0, 0, 1023 - 31) : STAMP(LAST_SERIAL, 0, 0);
    stamp a = READ(cell->stamps[1]), b = READ(cell->stamps[2]);
    return READ(cell->stamps[0]) < p->floor && MIN(a, b) >= p->floor &&
           ((a ^ b) & far) && !(((a ^ p->mine) | (b ^ p->mine)) & 0x70);
}

void note_piece(AT_WARP, const struct request *r, bool all_set)
{
    const struct probe p = probe_for(w, r);
    const unsigned count = (r->bytes + 3) / 4;
    uint8_t *marks = r->buffer->marks,
            mark = r->use == LOAD && all_set ? current_mark(w, r->buffer) : 0;
    uint64_t repeats = 0;
    for (uint64_t l = 2; !w->order.learnt && l < 32; l++) // two lanes will do
        repeats |= (uint64_t)(r->offset[l] == r->offset[l - 2]) << l;
    EACH_LANE (l, p.cells ? r->lanes & ~(repeats & r->lanes << 2) : 0) {
        uint64_t offset = r->offset[l] + p.skew, word = offset / 4;
        for (unsigned i = 0; i < count; i++, word++) {
            if (marks && mark && marks[word] == mark)
                continue;
            struct cell *cell = &p.cells[word];
            stamp mine = p.mine | STAMP(0, 0, l) | bytes_of(offset, r->bytes);
            if (is_old(cell, p.floor)) {
                cell->sites[1] = in->site;
                WRITE(cell->stamps[1], mine);
                continue;
            }
            bool settled = is_settled(cell, &p);
            if (!settled)
                note_word(w, in, l, r, &p, cell, mine);
            if (marks && (settled ? mark : marks[word]))
                marks[word] = settled ? mark : 0;
        }
    }
}

static void store_word(AT_LANE, const struct request *r, const struct probe *p,
                       uint64_t offset, const uint8_t *value, unsigned bytes)
{
    struct cell *cell =
        p->cells ? &p->cells[(offset + p->skew) / 4] : &(struct cell){0};
    stamp old[3],
        mine = p->mine | STAMP(0, 0, lane) | bytes_of(offset + p->skew, bytes);
    for (int slot = 3; slot-- > 0;)
        old[slot] = READ(cell->stamps[slot]);
    char *data = r->buffer->data + offset;
    bool silent = bytes == 4 ? memcmp(data, value, 4) == 0
                             : memcmp(data, value, bytes) == 0;
    bool agreed = silent && old[0] >= p->floor && r->use == STORE &&
                  (old[0] & mine & 15) &&
                  (USE_OF(old[0]) == AGREED_STORE ||
                   (USE_OF(old[0]) == STORE && !ordered(w, lane, old[0])));
    for (int slot = 0; slot < 3 && !agreed; slot++)
        if (old[slot] >= p->floor)
            compare(w, in, lane, r, p, cell, slot, mine, old[slot]);
    if (bytes == 4)
        memcpy(data, value, 4);
    else
        memcpy(data, value, bytes);
    w->changed |= !silent;
    if (r->buffer->marks && r->buffer->marks[offset / 4])
        r->buffer->marks[offset / 4] = 0;
    if (r->use == STORE && !agreed && bytes == 4)
        WRITE(cell->stamps[1], 0), WRITE(cell->stamps[2], 0);
    mine |= agreed ? AGREED_STORE << 4 : 0;
    cell->sites[0] = in->site;
    WRITE(cell->stamps[0], mine | (mine >> 4 == old[0] >> 4 ? old[0] & 15 : 0));
}

static bool store_untouched(const struct instruction *in,
                            const struct buffer *b, const struct probe *p,
                            unsigned lane, uint64_t offset,
                            const uint8_t *value, bool *changed)
{
    struct cell *cell = &p->cells[(offset + p->skew) / 4];
    if (!is_old(cell, p->floor))
        return false;
    *changed |= memcmp(b->data + offset, value, 4) != 0;
    memcpy(b->data + offset, value, 4);
    cell->sites[0] = in->site;
    WRITE(cell->stamps[0], p->mine | STAMP(0, 0, lane) | 15);
    return true;
}

void store_piece(AT_WARP, const struct request *r,
                 const struct payload *payloads)
{
    const struct probe p = probe_for(w, r);
    const struct buffer b = *r->buffer;
    bool before = w->changed, changed = false, for_host = host_can_reach(&b);
    w->changed = false;
    EACH_LANE (l, r->lanes)
        for (unsigned at = 0; at < r->bytes; at += 4) {
            unsigned bytes = MIN(r->bytes - at, 4);
            uint8_t *state = b.state + r->offset[l] + at;
            if (!for_host && bytes == 4)
                memcpy(state, payloads[l].state + at, 4);
            else if (!for_host)
                memcpy(state, payloads[l].state + at, bytes);
            const uint8_t *value = payloads[l].data + at;
            if (bytes < 4 || !p.cells ||
                !store_untouched(in, &b, &p, l, r->offset[l] + at, value,
                                 &changed))
                store_word(w, in, l, r, &p, r->offset[l] + at, value, bytes);
        }
    w->block->changed |= w->changed | changed;
    w->changed |= before | changed;
}
