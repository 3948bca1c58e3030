// Tangled from the chapter tsp; edit that.
// One walker. Define its lanes, CITY, MAP and cost_on first.
#include "tsp/search/search.h"

WALKS int wrap(int i, int n)
{
    return i < 0 ? i + n : i >= n ? i - n : i;
}

struct walker {
    MAP map;
    CITY *tour, *place;
    CITY *stack, *awake; // the cities that are worth a look
    int waiting;
    int64_t length;
};

WALKS int beside(const struct walker *w, int city, int direction)
{
    return w->tour[wrap(w->place[city] + direction, w->map.n)];
}

WALKS int cost(const struct walker *w, int a, int b)
{
    return cost_on(&w->map, a, b);
}

WALKS void put(struct walker *w, int place, int city)
{
    w->tour[place] = (CITY)city, w->place[city] = (CITY)place;
}

WALKS void wake(struct walker *w, int city)
{
    bool asleep = !w->awake[city];
    together();
    if (asleep && LANE == 0)
        w->awake[city] = 1, w->stack[w->waiting] = (CITY)city;
    w->waiting += asleep;
    together();
}

WALKS int64_t better(int64_t best, int gain, int opening, int count)
{
    int64_t key = (int64_t)gain * 128 + (4 * opening + count);
    return gain > 0 && key > best ? key : best;
}

WALKS void exchange(struct walker *w, int a, int b, int c, int d)
{
    bool forward = beside(w, a, 1) == b;
    int n = w->map.n, i = w->place[forward ? b : c];
    int span = wrap(w->place[forward ? c : b] - i, n) + 1;
    if (2 * span > n)
        i = wrap(i + span, n), span = n - span;
    together();
    for (int s = LANE; s < span / 2; s += LANES) {
        int x = wrap(i + s, n), y = wrap(i + span - 1 - s, n);
        int first = w->tour[x], second = w->tour[y];
        put(w, x, second), put(w, y, first);
    }
    together();
    w->length += cost(w, a, c) + cost(w, b, d) - cost(w, a, b) - cost(w, c, d);
}

WALKS void relocate(struct walker *w, int a, int z, int direction, int c, int e)
{
    int p = beside(w, a, -direction), q = beside(w, z, direction);
    bool c_first = beside(w, c, direction) == e;
    int u = c_first ? c : e, v = c_first ? e : c;
    exchange(w, p, a, u, v); // p a..z q..u v  becomes  p u..q z..a v
    exchange(w, p, u, q, z); // and then                p q..u z..a v
    if (c_first)
        exchange(w, u, z, a, v);
    wake(w, p), wake(w, a), wake(w, z), wake(w, q), wake(w, c), wake(w, e);
}

WALKS void improve(struct walker *w, int a)
{
    int64_t best = 0;
    for (int m = LANE; m < 4 * w->map.nearest; m += LANES) {
        // name the cities p, c and e of opening m
        int direction = m & 1 ? 1 : -1, side = m & 2 ? 1 : -1;
        int p = beside(w, a, -direction), c = w->map.near[a * NEAREST + m / 4];
        int e = beside(w, c, side);
        int gain = cost(w, p, a) - cost(w, a, c);
        if (gain <= 0)
            continue;
        gain += cost(w, c, e);
        // try the ways to finish it, and keep the best
        if (side == -direction)
            best = better(best, gain - cost(w, p, e), m, 0);
        for (int z = a, count = 1; count <= 3 && z != c && z != e; count++) {
            int q = beside(w, z, direction);
            int rest = cost(w, z, q) - cost(w, p, q) - cost(w, z, e);
            best = better(best, gain + rest, m, count);
            z = q;
        }
    }
    best = best_of_lanes(best);
    if (best > 0) {
        // make the best move
        int m = best >> 2 & 31, count = best & 3;
        int direction = m & 1 ? 1 : -1, side = m & 2 ? 1 : -1;
        int p = beside(w, a, -direction), c = w->map.near[a * NEAREST + m / 4];
        int e = beside(w, c, side);
        if (count) {
            int z =
                w->tour[wrap(w->place[a] + direction * (count - 1), w->map.n)];
            relocate(w, a, z, direction, c, e);
        } else {
            exchange(w, a, p, c, e);
            wake(w, a), wake(w, p), wake(w, c), wake(w, e);
        }
    }
}

WALKS void settle(struct walker *w)
{
    while (w->waiting > 0) {
        int city = w->stack[--w->waiting];
        if (LANE == 0)
            w->awake[city] = 0;
        together();
        improve(w, city);
    }
}

WALKS void kick(struct walker *w, uint64_t bits)
{
    int n = w->map.n, i = (int)((bits & 0xffffff) * n >> 24);
    int most = n < 2 * LONGEST_STRETCH + 2 ? (n - 2) / 2 : LONGEST_STRETCH;
    int one = 1 + (int)((bits >> 24 & 4095) * most >> 12);
    int both = one + 1 + (int)((bits >> 36 & 4095) * most >> 12);
    if (most > 0)
        relocate(w, w->tour[i], w->tour[wrap(i + one - 1, n)], 1,
                 w->tour[wrap(i + both - 1, n)], w->tour[wrap(i + both, n)]);
}

WALKS int64_t keep(const struct walker *w, CITY *kept)
{
    for (int i = LANE; i < w->map.n; i += LANES)
        kept[i] = w->tour[i];
    return w->length;
}

WALKS void go_back(struct walker *w, const CITY *kept, int64_t length)
{
    together();
    for (int i = LANE; i < w->map.n; i += LANES)
        put(w, i, kept[i]);
    together();
    w->length = length;
}

WALKS int64_t walk(struct walker *w, CITY *kept, int64_t length,
                   struct round round, uint64_t stream)
{
    for (int k = 0; k < round.kicks; k++) {
        uint64_t bits = random_at(stream, k);
        kick(w, bits);
        settle(w);
        int64_t slack = (int64_t)(bits >> 48) * round.slack >> 16;
        if (w->length <= length + slack)
            length = keep(w, kept);
        else
            go_back(w, kept, length);
    }
    return length;
}
