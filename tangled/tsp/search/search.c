// Tangled from the chapter tsp; edit that.
#include "tsp/search/search.h"
#include <stdlib.h>
#include <string.h>

static void find_nearest(const struct map *map, size_t a)
{
    const int32_t *from_a = map->cost + a * map->n;
    uint16_t *near = map->near + a * NEAREST, list[NEAREST + 1] = {0};
    for (int c = 0, count = 0; c < map->n; c++) {
        if ((size_t)c == a)
            continue;
        int at = count;
        for (; at > 0 && from_a[list[at - 1]] > from_a[c]; at--)
            list[at] = list[at - 1];
        list[at] = (uint16_t)c, count += count < NEAREST;
    }
    memcpy(near, list, NEAREST * sizeof *near);
}

static struct crowd new_crowd(const struct job *job, int walkers)
{
    size_t n = job->n;
    struct map map = {job->n, (int)smaller(NEAREST, n - 1), allocate(n * n, 4),
                      allocate(n * NEAREST, 2)};
    for (size_t e = 0; e < n * n; e++)
        map.cost[e] = (int32_t)lrint(job->table[e] * job->units);
    for (size_t a = 0; a < n; a++)
        find_nearest(&map, a);
    return (struct crowd){map, walkers, allocate(walkers * n, 2),
                          allocate(walkers, 8)};
}

static void free_crowd(struct crowd *crowd)
{
    free(crowd->map.cost), free(crowd->map.near);
    free(crowd->tours), free(crowd->lengths);
}

static void restart_the_worst(struct crowd *crowd, struct round round)
{
    size_t n = crowd->map.n;
    for (int pair = 0; pair < crowd->walkers * knob("restarts") / 100; pair++) {
        uint64_t bits =
            random_at(~round.key, (uint64_t)round.number << 32 | pair);
        size_t to = (bits >> 32) % crowd->walkers;
        size_t from = (bits & 0xffffffff) % crowd->walkers;
        if (crowd->lengths[from] < crowd->lengths[to]) {
            crowd->lengths[to] = crowd->lengths[from];
            memcpy(crowd->tours + to * n, crowd->tours + from * n, 2 * n);
        }
    }
}

void search(struct job *job, int walkers, run_round *run)
{
    double start = now();
    struct crowd crowd = new_crowd(job, walkers);
    struct round round = {.kicks = 2, .key = scramble(job->seed)};
    int64_t best = INT64_MAX;
    for (double spent = 0; spent < 1; round.number++) {
        double before = now();
        run(&crowd, round);
        job->done += (uint64_t)walkers * round.kicks;
        // note the best tour, and stop if it is the known optimum
        for (size_t w = 0; w < (size_t)walkers; w++)
            if (crowd.lengths[w] < best) {
                best = crowd.lengths[w];
                for (int i = 0; i < job->n; i++)
                    job->tour[i] = crowd.tours[w * job->n + i];
                job->length = (double)best / job->units;
            }
        if (is_optimal(job))
            break;
        // set the next round's length and slack by the clock
        spent = only_checking() ? (round.number + 1) / 3.0
                                : (now() - start) / job->seconds;
        if (!only_checking() && now() - before < job->seconds / 300)
            round.kicks += round.kicks < 1 << 24 ? round.kicks / 2 : 0;
        round.slack =
            (int64_t)((1 - spent) * knob("slack") / 100 * best / job->n);
        restart_the_worst(&crowd, round);
    }
    free_crowd(&crowd);
}
