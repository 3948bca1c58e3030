#include "assignment/assignment.h"

static void call(struct job *j, solver *function)
{
    function(team_rank(), team_size(), (int)j->n, j->mine, j->sums);
}

static void generate(struct job *j, uint64_t seed)
{
    for (size_t i = 0; i < j->n; i++) {
        j->due[i] = 0;
        for (int rank = 0; rank < team_size(); rank++)
            j->due[i] += (uint32_t)random_bits(seed, rank * j->n + i);
        j->mine[i] = (uint32_t)random_bits(seed, team_rank() * j->n + i);
    }
}

ASSIGNMENT(.dimensions = "n", .small = "1,2,7,101", .generate = generate)
