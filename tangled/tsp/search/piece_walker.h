// Tangled from the chapter tsp; edit that.
// A walker with a piece of a tour, and the coordinates of its cities.
#include "tsp/search/pieces.h"

#define CITY uint32_t
#define MAP struct piece

WALKS int cost_on(const struct piece *piece, int a, int b)
{
    if (a + b == piece->last && (a == 0 || b == 0))
        return -(1 << 29);
    const double *from = piece->points + 3L * a, *to = piece->points + 3L * b;
    return (int)rint(distance(piece->metric, from, to) * piece->units);
}

#include "tsp/search/walker.h"

// `memory` has room for 4 * PIECE numbers.
WALKS void take_turn(struct pieces pieces, int me, struct round round,
                     uint32_t *memory)
{
    struct piece piece = piece_of(&pieces, me % pieces.count);
    size_t n = piece.n;
    uint32_t *kept = pieces.tours + (size_t)me * PIECE;
    struct walker w = {piece,          memory, memory + n, memory + 2 * n,
                       memory + 3 * n, 0,      0};
    for (int i = LANE; i < piece.n; i += LANES)
        put(&w, i, i), kept[i] = i, w.awake[i] = 0;
    together();
    uint64_t stream = random_at(round.key, (round.number + 1ULL) << 32 | me);
    int64_t change = walk(&w, kept, 0, round, stream);
    if (LANE == 0)
        pieces.changes[me] = change;
}
