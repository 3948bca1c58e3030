// Tangled from the chapter tsp; edit that.
#include "tsp/search/pieces.h"
#include <stdlib.h>
#include <string.h>

static struct pieces new_pieces(const struct job *job, int walkers)
{
    int n = job->n, count = (int)tiles_in(n, PIECE);
    int each = only_checking() ? 2 : walkers > count ? walkers / count : 1;
    return (struct pieces){
        .all = {n, NEAREST, -1, job->metric, job->units, allocate(n, 24),
                allocate(n, NEAREST * sizeof(uint32_t))},
        .count = count,
        .walkers = each * count,
        .cities = allocate(n, sizeof(uint32_t)),
        .tours = allocate((size_t)each * count, PIECE * sizeof(uint32_t)),
        .changes = allocate((size_t)each * count, sizeof(int64_t))};
}

static void free_pieces(struct pieces *pieces)
{
    free(pieces->all.points), free(pieces->all.near);
    free(pieces->cities), free(pieces->tours), free(pieces->changes);
}

static void cut(struct pieces *pieces, const struct job *job,
                const uint32_t *near, const uint32_t *tour, uint64_t bits)
{
    size_t n = job->n, first = bits % n;
    uint32_t *place = allocate(n, sizeof *place);
    for (size_t i = 0; i < n; i++)
        place[pieces->cities[i] = tour[(first + i) % n]] = i;
    for (int k = 0; k < pieces->count; k++) {
        struct piece piece = piece_of(pieces, k);
        size_t start = start_of(pieces, k), size = piece.n;
        for (size_t i = 0; i < size; i++) {
            // copy the point and the near cities of the piece's city i
            size_t city = pieces->cities[start + i];
            memcpy(piece.points + 3 * i, job->points + 3 * city, 24);
            for (size_t m = 0; m < NEAREST; m++) {
                size_t c =
                    place[near[city * NEAREST + m]] - start; // wraps if below
                piece.near[i * NEAREST + m] = c < size ? c : i ? i - 1 : 1;
            }
        }
    }
    free(place);
}

static void join(const struct pieces *pieces, uint32_t *tour)
{
    for (int k = 0; k < pieces->count; k++) {
        int best = k, n = piece_of(pieces, k).n, at = 0;
        for (int w = k; w < pieces->walkers; w += pieces->count)
            best = pieces->changes[w] < pieces->changes[best] ? w : best;
        const uint32_t *order = pieces->tours + (size_t)best * PIECE;
        while (order[at] != 0)
            at++;
        int step = order[(at + 1) % n] == n - 1U ? n - 1 : 1;
        size_t start = start_of(pieces, k);
        for (int i = 0; i < n; i++, at = (at + step) % n)
            tour[start + i] = pieces->cities[start + order[at]];
    }
}

static void note_if_best(struct job *job, const uint32_t *tour)
{
    double length = length_of(job, tour);
    if (isnan(job->length) || length < job->length) {
        memcpy(job->tour, tour, job->n * sizeof *tour);
        job->length = length;
    }
}

void search_in_pieces(struct job *job, int walkers, run_pieces *run)
{
    double start = now(), spent = 0, due = start;
    double deadline = only_checking() ? INFINITY : start + job->seconds;
    uint32_t *near = allocate(job->n, NEAREST * sizeof *near);
    uint32_t *tour = allocate(job->n, sizeof *tour);
    greedy_tour(job, near, tour);
    descend(job, near, tour, deadline);
    struct pieces pieces = new_pieces(job, walkers);
    struct round round = {.kicks = 2, .key = scramble(job->seed)};
    for (; spent < 1 && !is_optimal(job); round.number++) {
        // cut the tour, let the walkers run, and join it again
        double before = now();
        cut(&pieces, job, near, tour, random_at(~round.key, round.number));
        double cutting = now() - before;
        run(&pieces, round);
        join(&pieces, tour);
        double after = now();
        // descend if it is due
        if (after >= due || only_checking()) {
            descend(job, near, tour, deadline);
            due = after + 10 * (now() - after);
        }
        note_if_best(job, tour);
        // count the kicks, and set the next round's by the clock
        job->done += (uint64_t)pieces.walkers * round.kicks;
        spent = only_checking() ? (round.number + 1) / 3.0
                                : (now() - start) / job->seconds;
        double enough = fmax(job->seconds / 300, 10 * cutting);
        if (!only_checking() && after - before < enough)
            round.kicks += round.kicks < 1 << 24 ? round.kicks / 2 : 0;
        double edge = job->length * job->units / job->n;
        round.slack = (int64_t)((1 - spent) * knob("slack") / 100 * edge);
    }
    free_pieces(&pieces), free(near), free(tour);
}
