// Tangled from the chapter tsp; edit that.
#include "tsp/search/one_lane.h"
#include "tsp/search/tour_walker.h"
#include <omp.h>

static void on_cpu(struct crowd *crowd, struct round round)
{
#pragma omp parallel for
    for (int me = 0; me < crowd->walkers; me++) {
        uint16_t memory[4 * MOST_IN_TABLE];
        take_turn(*crowd, me, round, memory);
    }
}

void cpu_search(struct job *job)
{
    if (job->table)
        search(job, omp_get_max_threads(), on_cpu);
    else
        cpu_search_in_pieces(job);
}
