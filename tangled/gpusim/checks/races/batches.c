// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/races/races.h"

INLINED void fetch(cell *to, const cell *cells, const struct batch *b)
{
    fill_words(to, 0, ALL_LANES);
    if (b->adjacent)
        move_words(to, cells + b->word[0], b->mask);
    else
        EACH_LANE (i, b->mask)
            to[i] = cells[b->word[i]];
}

INLINED void record(const struct probe *p, const struct batch *b, int slot,
                    const cell *mine, lanes mask)
{
    struct shadow *s = p->shadow;
    if (!mask)
        return;
    if (s->latest[slot] < p->span->start)
        s->latest[slot] = MAX(s->latest[slot], mine[FIRST_LANE(mask)]);
    cell *cells = s->cells[slot] + p->r->origin / 4;
    if (b->adjacent)
        move_words(cells + b->word[0], mine, mask);
    else
        EACH_LANE (i, mask)
            cells[b->word[i]] = mine[i];
}

INLINED void make_cells(cell *mine, const struct probe *p,
                        const struct batch *b, struct stamp s)
{
    const struct background *background = p->r->background;
    cell first = enter_stamp(p, s);
    if (background && background->owner >= 0)
        fill_words(mine, first + background->owner, ALL_LANES);
    else
        ALL_32 (i)
            mine[i] = first + b->lane[i];
}

enum {
    NOTHING,
    SAME_THREAD,
    SAME_WARP = 3,
    SAME_BLOCK = 5,
    OTHER_LAUNCH = 6,
    OTHER_BLOCK = 8,
    GOING_ON = 10
};

static uint32_t distance(const struct probe *p, const struct stamp *other)
{
    const struct launch *l = p->w->launch;
    const struct block_order *block = p->w->block->notes[order_of(p->o)->slot];
    uint32_t unlike = other->use != p->stamp.use || other->bytes != 15 ||
                      other->scope != p->stamp.scope || other->family;
    if (other->pending)
        return GOING_ON;
    if (other->serial - (uint32_t)l->first >= l->blocks)
        return OTHER_LAUNCH;
    return unlike + (other->serial != (uint32_t)p->w->block->serial
                         ? OTHER_BLOCK
                     : other->time < block->barrier && !p->shared ? SAME_THREAD
                     : other->time < block->barrier               ? NOTHING
                     : other->warp != p->stamp.warp               ? SAME_BLOCK
                                                                  : SAME_WARP);
}

struct history {
    VECTOR cell cells[SLOTS][32];
    VECTOR uint32_t distance[SLOTS][32];
    lanes recent[SLOTS], agreed;
};

INLINED void review(const struct probe *p, const struct batch *b, int slot,
                    struct history *h)
{
    const cell *old = h->cells[slot], floor = p->span->floor;
    fetch(h->cells[slot], p->shadow->cells[slot] + p->r->origin / 4, b);
    h->recent[slot] = b->mask & WHERE(i, old[i] >= floor);
    for (lanes left = h->recent[slot] & ~h->agreed, alike; left;
         left &= ~alike) {
        uint32_t number = old[FIRST_LANE(left)] / 32;
        const struct stamp *other = stamp_at(p->span->ledger, number);
        alike = left & WHERE(i, old[i] / 32 == number);
        if (other && conflict(p, other))
            h->agreed |= judge(p, b, alike, old, other);
        if (!other || !slot || p->r->use >= STORE)
            continue;
        uint32_t apart = distance(p, other);
        fill_words(h->distance[slot], apart, alike);
        if (apart - SAME_WARP < 2)
            fill_words(h->distance[slot], apart - 2,
                       alike & WHERE(i, old[i] % 32 == b->lane[i]));
    }
}

INLINED lanes displaced(const struct probe *p, const struct batch *b, int slot,
                        const cell *mine, cell *now, lanes mask)
{
    if (b->adjacent || !(mask & (mask - 1)))
        return 0;
    fetch(now, p->shadow->cells[slot] + p->r->origin / 4, b);
    return mask & WHERE(i, now[i] - mine[i] - 1 < 31 - mine[i] % 32);
}

static void set_marks(const struct probe *p, const struct batch *b,
                      lanes settled)
{
    struct shadow *s = p->shadow;
    uint8_t *marks = s->marks + p->r->origin / 4;
    if (settled && s->marked != p->span->epoch)
        s->marked = p->span->epoch;
    if (!s->marked || (p->shared && s->marked != p->span->epoch))
        return;
    if (b->adjacent && b->mask == ALL_LANES && (!settled || settled == b->mask))
        memset(marks + b->word[0], settled ? p->mark : 0, 32);
    else
        EACH_LANE (i, b->mask)
            marks[b->word[i]] = settled >> i & 1 ? p->mark : 0;
}

INLINED void note_loads(const struct probe *p, const struct batch *b,
                        const struct history *h)
{
    VECTOR cell mine[32], now[32];
    const uint32_t(*apart)[32] = h->distance,
          far = p->shared ? SAME_BLOCK : OTHER_BLOCK;
    lanes second = 0, settled = 0;
    if (h->recent[1] | h->recent[2]) {
        second =
            b->mask & WHERE(i, apart[1][i] > MAX(apart[2][i], SAME_THREAD));
        settled = WHERE(i, MAX(apart[1][i], apart[2][i]) == far) & b->mask &
                  ~h->recent[0];
    }
    make_cells(mine, p, b, p->stamp);
    record(p, b, 1, mine, b->mask & ~second), record(p, b, 2, mine, second);
    record(p, b, 2, mine,
           displaced(p, b, 1, mine, now, b->mask & ~second & ~h->recent[2]));
    set_marks(p, b, p->mark && p->stamp.bytes == 15 ? settled : 0);
}

INLINED void note_stores(const struct probe *p, const struct batch *b,
                         const struct history *h)
{
    static const cell none[32];
    VECTOR cell mine[32], now[32];
    lanes agreed = h->agreed, fresh = b->mask & ~agreed;
    for (int slot = 1;
         slot < SLOTS && p->r->use == STORE && p->stamp.bytes == 15; slot++)
        record(p, b, slot, none, h->recent[slot] & fresh);
    make_cells(mine, p, b, p->stamp);
    record(p, b, 0, mine, fresh);
    lanes lost = displaced(p, b, 0, mine, now, fresh);
    if (lost && p->r->use == STORE)
        agreed |= judge_own(p, b, lost, now);
    if (agreed) {
        struct stamp s = p->stamp;
        s.agreed = true, s.pending = s.gated = false,
        s.serial = p->w->block->serial;
        make_cells(mine, p, b, s), record(p, b, 0, mine, agreed);
    }
    if (h->recent[1] | h->recent[2])
        set_marks(p, b, 0);
}

static void note_batch(const struct probe *p, const struct batch *b)
{
    struct history h;
    h.agreed = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
        h.recent[slot] = 0;
        fill_words(h.distance[slot], NOTHING, slot ? ALL_LANES : 0);
        if (p->shadow->latest[slot] >= p->span->floor)
            review(p, b, slot, &h);
    }
    if (p->r->use < STORE)
        note_loads(p, b, &h);
    else
        note_stores(p, b, &h);
}

static bool examine_run(struct probe *p, struct batch *b, uint32_t skew)
{
    const struct request *r = p->r;
    unsigned first = FIRST_LANE(r->lanes), size = __builtin_ctz(r->bytes);
    uint32_t start = r->offset[first] + skew,
             bytes = __builtin_popcount(r->lanes) * r->bytes;
    if (r->steps != (r->lanes & (r->lanes - 1)) || r->bytes != 1U << size ||
        (start | bytes) % 4 ||
        (size < 2 && r->use == STORE && r->pitch != r->bytes))
        return false;
    for (int slot = 0; slot < SLOTS && !p->shared; slot++)
        for (uint32_t ahead = 0;
             p->shadow->latest[slot] >= p->span->floor && ahead < bytes;
             ahead += 64)
            __builtin_prefetch((char *)p->shadow->cells[slot] + start + ahead +
                               512);
    p->stamp.packing = size < 2 ? 2 - size : 0;
    for (uint32_t done = 0; done < bytes / 4; done += 32) {
        ALL_32 (i)
            b->word[i] = start / 4 + done + i,
            b->lane[i] = first + (4 * (done + i) >> size);
        b->mask = first_lanes(MIN(bytes / 4 - done, 32)), b->adjacent = true;
        note_batch(p, b);
    }
    return true;
}

void examine(struct probe *p)
{
    const struct request *r = p->r;
    struct batch b;
    uint32_t skew = r->buffer->base % 4;
    if (examine_run(p, &b, skew))
        return;
    lanes all = r->lanes & ~(r->use < STORE ? r->repeats & r->repeats >> 1 : 0);
    VECTOR uint32_t place[32];
    ALL_32 (l)
        place[l] = r->offset[l] + skew, b.lane[l] = l;
    b.adjacent = false;
    for (lanes left = all; left; left &= ~b.mask) {
        uint32_t within = place[FIRST_LANE(left)] % 4;
        b.mask = left & WHERE(l, place[l] % 4 == within);
        uint64_t touched = ((1ULL << r->bytes) - 1) << within;
        for (uint32_t part = 0; touched; part++, touched >>= 4) {
            ALL_32 (l)
                b.word[l] = place[l] / 4 + part;
            p->stamp.bytes = touched & 15;
            note_batch(p, &b);
        }
    }
}
