// Tangled from the chapter sim-warps; edit that.
#include "gpusim/memory/unset.h"
#include "gpusim/warps/machine.h"

static bool make_offers(struct warp *w, const struct instruction *in,
                        lanes mask)
{
    bool whole =
        in->opcode->modifiers && strstr(in->opcode->modifiers, "aligned");
    const struct operand *offer = &in->op[1],
                         *members = &in->op[whole ? 0 : in->count - 1];
    lanes absent = 0;
    EACH_LANE (l, mask) {
        w->members[l] = whole ? ALL_LANES : get(w, members, l);
        w->offer[l] = get(w, offer, l);
        if (!(w->members[l] >> l & 1) && !settings.off[SHUFFLES])
            fault(w, in, l,
                  "its own lane is absent from the mask 0x%08x\nevery "
                  "lane that makes the call must be named in its mask",
                  w->members[l]);
        absent |= w->members[l] & w->live & ~mask;
    }
    lanes unset = w->unset[offer->id].lanes & mask;
    w->unset_offers = (w->unset_offers & ~mask) | unset;
    w->offer_origin = unset ? w->unset[offer->id].origin : w->offer_origin;
    return !absent;
}

void meet(struct warp *w, const struct instruction *in, lanes mask)
{
    if (make_offers(w, in, mask)) {
        in->opcode->finish(w, in, mask);
        return;
    }
    block_lanes(w, mask);
    w->meeting |= mask;
    retry_meetings(w);
    reschedule(w);
}

static const struct instruction *waits_at(const struct warp *w, unsigned lane)
{
    return &w->code[w->pc[lane] - 1];
}

void retry_meetings(struct warp *w)
{
    EACH_LANE (l, w->meeting) {
        lanes members = (w->members[l] & w->live) | 1U << l;
        bool complete = !(members & ~w->meeting);
        EACH_LANE (m, complete ? members : 0)
            complete &= waits_at(w, m)->opcode == waits_at(w, l)->opcode &&
                        (w->members[m] & w->live) == (w->members[l] & w->live);
        if (!complete)
            continue;
        w->meeting &= ~members, w->blocked &= ~members;
        for (lanes here; members; members &= ~here) {
            here = 0;
            EACH_LANE (m, members)
                here |= (lanes)(w->pc[m] == w->pc[FIRST_LANE(members)]) << m;
            const struct instruction *in = waits_at(w, FIRST_LANE(here));
            in->opcode->finish(w, in, here);
        }
    }
}

static void shuffle(struct warp *w, const struct instruction *in, lanes mask)
{
    enum { BY_UP, BY_DOWN, BUTTERFLY };
    w->block->counts[SHUFFLES_BY_WARP]++;
    lanes inside = 0, unset = 0;
    uint8_t origin = w->offer_origin;
    EACH_LANE (l, mask) {
        int b = (int)get(w, &in->op[2], l) & 31, c = (int)get(w, &in->op[3], l);
        int me = (int)l, segment = c >> 8 & 31,
            edge = (me & segment) | (c & 31 & ~segment);
        int from = in->choice == BY_UP       ? me - b
                   : in->choice == BY_DOWN   ? me + b
                   : in->choice == BUTTERFLY ? me ^ b
                                             : (me & segment) | (b & ~segment);
        bool fits = in->choice == BY_UP ? from >= edge : from <= edge;
        from = fits ? from : me;
        bool present = (w->members[l] & w->live) >> from & 1;
        if (!present && !settings.off[SHUFFLES])
            origin = new_origin(w, in, l, ABSENT_LANE, NULL, from),
            unset |= 1U << l;
        put(w, &in->op[0], l, present ? w->offer[from] : 0);
        inside |= (lanes)fits << l;
        unset |= (lanes)(present && w->unset_offers >> from & 1) << l;
    }
    mark_set(w, &in->op[0], mask);
    mark_unset(w, &in->op[0], mask, unset, origin);
    if (in->op[0].count > 1)
        set_truth(w, &in->op[0].list[1], inside, mask);
    order_loads(w, w->members[FIRST_LANE(mask)]);
}

static uint64_t combine(const struct instruction *in, uint64_t a, uint64_t b)
{
    bool less = in->type[0]->family == 's' ? (int32_t)a < (int32_t)b
                                           : (uint32_t)a < (uint32_t)b;
    const uint64_t results[] = {a + b, less ? a : b, less ? b : a,
                                a & b, a | b,        a ^ b};
    return results[in->choice];
}

static uint64_t summary(const struct warp *w, const struct instruction *in,
                        unsigned lane, lanes members)
{
    enum { ALL, ANY, UNIFORM };
    char kind = *in->text; // vote, match or redux
    lanes yes = 0;
    uint64_t sum = w->offer[FIRST_LANE(members)];
    EACH_LANE (m, members) {
        yes |= (lanes)(w->offer[m] == (kind == 'v' ? 1 : w->offer[lane])) << m;
        if (kind == 'r' && m != FIRST_LANE(members))
            sum = combine(in, sum, w->offer[m]);
    }
    if (kind == 'r')
        return sum;
    if (kind == 'm')
        return in->choice == ANY || yes == members ? yes : 0;
    return in->choice == ALL       ? yes == members
           : in->choice == ANY     ? yes != 0
           : in->choice == UNIFORM ? yes == members || !yes
                                   : yes;
}

static void summarise(struct warp *w, const struct instruction *in, lanes mask)
{
    lanes last = 0, unset = 0;
    uint64_t result = 0;
    EACH_LANE (l, mask) {
        lanes members = (w->members[l] & w->live) | 1U << l;
        if (members != last || *in->text == 'm')
            result = summary(w, in, l, last = members);
        put(w, &in->op[0], l, result);
        if (in->op[0].count > 1)
            put(w, &in->op[0].list[1], l, result != 0);
        unset |= (lanes)((members & w->unset_offers) != 0) << l;
    }
    mark_set(w, &in->op[0], mask);
    mark_unset(w, &in->op[0], mask,
               *in->text == 'r' ? unset : unset & w->unset_offers,
               w->offer_origin);
    order_loads(w, last);
}

static void synchronise(struct warp *w, const struct instruction *in,
                        lanes mask)
{
    (void)in;
    for (lanes members; mask; mask &= ~members) {
        members = w->members[FIRST_LANE(mask)] | (mask & -mask);
        order_lanes(w, members & w->live);
    }
}

static void elect(struct warp *w, const struct instruction *in, lanes mask)
{
    EACH_LANE (l, mask) {
        unsigned leader = FIRST_LANE((w->members[l] & w->live) | 1U << l);
        put(w, &in->op[0], l, leader);
        put(w, &in->op[0].list[in->op[0].count - 1], l, leader == l);
    }
    mark_set(w, &in->op[0], mask);
}

static void active_mask(struct warp *w, const struct instruction *in,
                        lanes mask)
{
    EACH_LANE (l, mask)
        put(w, &in->op[0], l, mask);
    mark_set(w, &in->op[0], mask);
}

static bool chosen(struct instruction *in)
{
    return in->choice >= 0;
}

// clang-format off
const struct opcode meeting_opcodes[] = {
    {"shfl.sync", "b", 1, 5, .run = meet, .choices = "up down bfly idx",
     chosen, .finish = shuffle},
    {"vote", "pb", 1, 3, .run = meet, "sync", "all any uni ballot", chosen,
     .finish = summarise},
    {"match", "b", 1, 3, .run = meet, "sync", "all any", chosen,
     .finish = summarise},
    {"redux.sync", "usb", 1, 3, .run = meet,
     .choices = "add min max and or xor", chosen, .finish = summarise},
    {"bar.warp.sync", .operands = 1, .run = meet, .finish = synchronise},
    {"elect.sync", NULL, 1, 2, .run = meet, .finish = elect},
    {"activemask", "b", 1, 1, .run = active_mask},
    {0}};
// clang-format on
