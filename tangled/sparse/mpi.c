// Tangled from the chapter sparse; edit that.
#include "harness/team.h"
#include "sparse/band.h"
#include <mpi.h>
#include <stdlib.h>

static double add_up(double part)
{
    // add up a number over the ranks
    MPI_Allreduce(MPI_IN_PLACE, &part, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return part;
}

static void exchange(const struct band *band, double *p)
{
    size_t n = band->n;
    int side = band->side, above = band->above, below = band->below;
    // exchange the halo of p
    MPI_Sendrecv(p, side, MPI_DOUBLE, above, 0, p + n, side, MPI_DOUBLE, below,
                 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(p + n - side, side, MPI_DOUBLE, below, 1, p - side, side,
                 MPI_DOUBLE, above, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void cpu_cg_ranks(struct job *job)
{
    int side = side_of_grid(job), me = team_rank(), ranks = team_size();
    int busy = (int)smaller(ranks, side);
    int *first = allocate(2UL * ranks, sizeof *first), *count = first + ranks;
    for (int rank = 0; rank < ranks; rank++) {
        first[rank] = (int)(smaller(rank, busy) * side / busy) * side;
        count[rank] =
            (int)(smaller(rank + 1, busy) * side / busy) * side - first[rank];
    }
    int above = me > 0 && me < busy ? me - 1 : MPI_PROC_NULL;
    int below = me + 1 < busy ? me + 1 : MPI_PROC_NULL;
    solve_band(job, &(struct band){first[me], count[me], side, above, below,
                                   exchange, add_up});
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, job->y, count, first,
                   MPI_DOUBLE, MPI_COMM_WORLD);
    free(first);
}
