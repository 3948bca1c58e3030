// Tangled from the chapter tsp; edit that.
// A walker with a whole tour, and a table of distances.
#include "tsp/search/search.h"

#define CITY uint16_t
#define MAP struct map

WALKS int cost_on(const struct map *map, int a, int b)
{
    return map->cost[a * map->n + b];
}

#include "tsp/search/walker.h"

WALKS void first_tour(struct walker *w, int start)
{
    int n = w->map.n;
    for (int i = LANE; i < n; i += LANES)
        put(w, i, wrap(start + i, n));
    together();
    for (int i = 1; i < n; i++) {
        int64_t best = INT64_MIN;
        for (int j = i + LANE; j < n; j += LANES) {
            int64_t key =
                j - ((int64_t)cost(w, w->tour[i - 1], w->tour[j]) << 16);
            best = key > best ? key : best;
        }
        int j = best_of_lanes(best) & 0xffff, was = w->tour[i],
            next = w->tour[j];
        together();
        if (LANE == 0)
            put(w, j, was), put(w, i, next);
        together();
        w->length += cost(w, w->tour[i - 1], next);
    }
    w->length += cost(w, w->tour[n - 1], start);
}

// `memory` has room for four numbers for each city.
WALKS void take_turn(struct crowd crowd, int me, struct round round,
                     uint16_t *memory)
{
    size_t n = crowd.map.n;
    uint16_t *kept = crowd.tours + me * n;
    struct walker w = {crowd.map,      memory, memory + n, memory + 2 * n,
                       memory + 3 * n, 0,      0};
    for (size_t i = LANE; i < n; i += LANES)
        w.awake[i] = round.number == 0, w.stack[i] = (uint16_t)i;
    if (round.number == 0) {
        first_tour(&w, (int)(random_at(round.key, me) % n));
        w.waiting = (int)n;
        settle(&w);
        keep(&w, kept);
    } else {
        go_back(&w, kept, crowd.lengths[me]);
    }
    uint64_t stream = random_at(round.key, (round.number + 1ULL) << 32 | me);
    int64_t length = walk(&w, kept, w.length, round, stream);
    if (LANE == 0)
        crowd.lengths[me] = length;
}
