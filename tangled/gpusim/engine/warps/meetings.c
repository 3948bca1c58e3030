// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/machine.h"

static void make_offers(struct warp *w, const struct operand *o, lanes mask)
{
    VECTOR uint32_t low[32], high[32] = {0};
    if (o->bytes == 4) {
        move_words(w->offer, words(w, o), mask);
        return;
    }
    lanes bits = o->bytes ? 0 : truth(w, o);
    ALL_32 (l)
        low[l] = bits >> l & 1;
    for (int l = 0; o->bytes && l < 32; l++)
        low[l] = longs(w, o)[l], high[l] = longs(w, o)[l] >> 32;
    move_words(w->offer, low, mask), move_words(w->offer_high, high, mask);
}

void meet(AT_WARP, lanes mask)
{
    if (in->flow == MATRICES)
        fill_words(w->members, ALL_LANES, mask);
    else
        move_words(w->members, words(w, &in->op[in->count - 1]), mask);
    if (in->flow == OFFERS)
        make_offers(w, &in->op[1], mask);
    EACH_LANE (l, mask & WHERE(l, !(w->members[l] >> l & 1)))
        ANNOUNCE(w->launch, left_out, w, in, l);
    lanes elsewhere = w->live & ~mask;
    if (!elsewhere || !(mask & WHERE(l, (w->members[l] & elsewhere) != 0))) {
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
    return place_of_lane(w, lane) - 1;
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
            const struct instruction *in = waits_at(w, FIRST_LANE(members));
            here = 0;
            EACH_LANE (m, members)
                here |= (lanes)(waits_at(w, m) == in) << m;
            in->opcode->finish(w, in, here);
        }
    }
}

static void shuffle(AT_WARP, lanes mask)
{
    enum { BY_UP, BY_DOWN, BUTTERFLY };
    const uint32_t *bs = words(w, &in->op[2]), *cs = words(w, &in->op[3]);
    VECTOR uint32_t from[32], values[32];
    VECTOR int32_t fits[32];
    const int choice = in->choice;
    ALL_32 (l) {
        int b = (int)(bs[l] & 31), segment = (int)(cs[l] >> 8 & 31);
        int edge = (l & segment) | ((int)cs[l] & 31 & ~segment);
        int other = choice == BY_UP       ? l - b
                    : choice == BY_DOWN   ? l + b
                    : choice == BUTTERFLY ? l ^ b
                                          : (l & segment) | (b & ~segment);
        fits[l] = -(choice == BY_UP ? other >= edge : other <= edge);
        from[l] = fits[l] ? other : l;
    }
    lanes live = w->live;
    lanes absent = mask & WHERE(l, !((w->members[l] & live) >> from[l] & 1));
    pick_words(values, w->offer, from);
    fill_words(values, 0, absent);
    put_words(w, &in->op[0], values, mask);
    if (in->op[0].count > 1)
        set_truth(w, &in->op[0].list[1], negative_lanes(fits), mask);
    ANNOUNCE(w->launch, exchanged, w, in, mask, from, absent);
}

static uint32_t reduce(AT_WARP, lanes members)
{
    uint32_t a = w->offer[FIRST_LANE(members)];
    EACH_LANE (m, members & (members - 1)) {
        uint32_t b = w->offer[m];
        bool less =
            in->type[0]->family == 's' ? (int32_t)a < (int32_t)b : a < b;
        const uint32_t results[] = {a + b, less ? a : b, less ? b : a,
                                    a & b, a | b,        a ^ b};
        a = results[in->choice];
    }
    return a;
}

static uint32_t summary(AT_LANE, lanes members)
{
    enum { ALL, ANY, UNIFORM };
    char kind = *in->text; // vote, match or redux
    if (kind == 'r')
        return reduce(w, in, members);
    uint32_t wanted = kind == 'v' ? 1 : w->offer[lane];
    lanes yes = members & WHERE(m, w->offer[m] == wanted);
    if (in->type[0]->bytes == 8)
        yes &= WHERE(m, w->offer_high[m] == w->offer_high[lane]);
    if (kind == 'm')
        return in->choice == ANY || yes == members ? yes : 0;
    return in->choice == ALL       ? yes == members
           : in->choice == ANY     ? yes != 0
           : in->choice == UNIFORM ? yes == members || !yes
                                   : yes;
}

static void summarise(AT_WARP, lanes mask)
{
    VECTOR uint32_t results[32] = {0};
    for (lanes left = mask, alike; left; left &= ~alike) {
        unsigned l = FIRST_LANE(left);
        uint32_t result =
            summary(w, in, l, (w->members[l] & w->live) | 1U << l);
        alike = left & WHERE(m, w->members[m] == w->members[l]);
        if (*in->text == 'm' && result)
            alike &= result;
        fill_words(results, result, alike |= 1U << l);
    }
    if (in->op[0].bytes)
        put_words(w, &in->op[0], results, mask);
    if (!in->op[0].bytes || in->op[0].count > 1)
        set_truth(w, &in->op[0].list[in->op[0].count - 1],
                  WHERE(l, results[l] != 0), mask);
    ANNOUNCE(w->launch, exchanged, w, in, mask, NULL, 0);
}

static void synchronise(AT_WARP, lanes mask)
{
    for (lanes members; mask; mask &= ~members) {
        members = w->members[FIRST_LANE(mask)] | (mask & -mask);
        ANNOUNCE(w->launch, lanes_met, w, in, members & w->live);
    }
}

static void elect(AT_WARP, lanes mask)
{
    EACH_LANE (l, mask) {
        unsigned leader = FIRST_LANE((w->members[l] & w->live) | 1U << l);
        put(w, &in->op[0], l, leader);
        put(w, &in->op[0].list[in->op[0].count - 1], l, leader == l);
    }
}

static void active_mask(AT_WARP, lanes mask)
{
    EACH_LANE (l, mask)
        put(w, &in->op[0], l, mask);
}

static bool chosen(struct instruction *in)
{
    return in->choice >= 0;
}

// clang-format off
const struct opcode meeting_opcodes[] = {
    {"shfl.sync", "b", 1, 5, OFFERS, meet, .choices = "up down bfly idx",
     chosen, .finish = shuffle, HAS_SHUFFLES},
    {"vote", "pb", 1, 3, OFFERS, meet, "sync", "all any uni ballot", chosen,
     .finish = summarise},
    {"match", "b", 1, 3, OFFERS, meet, "sync", "all any", chosen,
     .finish = summarise},
    {"redux.sync", "usb", 1, 3, OFFERS, meet,
     .choices = "add min max and or xor", chosen, .finish = summarise},
    {"bar.warp.sync", .operands = 1, .run = meet, .finish = synchronise},
    {"elect.sync", NULL, 1, 2, .run = meet, .finish = elect},
    {"activemask", "b", 1, 1, .run = active_mask},
    {0}};
// clang-format on
