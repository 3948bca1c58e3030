// Tangled from the chapter tsp; edit that.
#include "tsp/search/one_lane.h"
#include "tsp/search/piece_walker.h"
#include <omp.h>
#include <stdlib.h>

void descend(const struct job *job, uint32_t *near, uint32_t *tour,
             double deadline)
{
    size_t n = job->n;
    uint32_t *memory = allocate(3 * n, sizeof *memory);
    struct piece whole = {job->n,     NEAREST,     -1,  job->metric,
                          job->units, job->points, near};
    struct walker w = {whole, tour, memory, memory + n, memory + 2 * n, 0, 0};
    for (int i = 0; i < job->n; i++)
        w.place[tour[i]] = i, w.awake[i] = 0;
    for (int city = 0; city < job->n && now() < deadline; city++)
        wake(&w, city), settle(&w);
    free(memory);
}

static void on_cpu(struct pieces *pieces, struct round round)
{
#pragma omp parallel for schedule(dynamic)
    for (int me = 0; me < pieces->walkers; me++) {
        uint32_t memory[4 * PIECE];
        take_turn(*pieces, me, round, memory);
    }
}

void cpu_search_in_pieces(struct job *job)
{
    search_in_pieces(job, omp_get_max_threads(), on_cpu);
}
