// Tangled from the chapter attention; edit that.
#include "attention/job.h"
#include <mpi.h>

static MPI_Datatype row_of(size_t doubles)
{
    MPI_Datatype row;
    MPI_Type_contiguous((int)doubles, MPI_DOUBLE, &row);
    MPI_Type_commit(&row);
    return row;
}

void distribute(struct job *job)
{
    struct attention *all = &job->whole, *my = &job->mine;
    MPI_Datatype key = row_of(all->dk), value = row_of(all->dv);
    MPI_Bcast(my->k, (int)all->n, key, 0, MPI_COMM_WORLD);
    MPI_Bcast(my->v, (int)all->n, value, 0, MPI_COMM_WORLD);
    MPI_Scatterv(all->q, job->counts, job->starts, key,
                 team_rank() ? my->q : MPI_IN_PLACE, (int)my->m, key, 0,
                 MPI_COMM_WORLD);
    MPI_Type_free(&key);
    MPI_Type_free(&value);
}

void gather(struct job *job)
{
    struct attention *all = &job->whole, *my = &job->mine;
    MPI_Datatype value = row_of(all->dv);
    MPI_Gatherv(team_rank() ? my->r : MPI_IN_PLACE, (int)my->m, value, all->r,
                job->counts, job->starts, value, 0, MPI_COMM_WORLD);
    MPI_Type_free(&value);
}

void cpu_echo(struct job *job)
{
    enum { TRIPS = 8 };
    int me = team_rank(), n = (int)job->mine.n;
    MPI_Datatype key = row_of(job->mine.dk);
    double start = now();
    for (int turn = 0; turn < 2 * (1 + TRIPS) && me < 2; turn++) {
        if (turn == 2)
            start = now(); // the first trip only brings the two into step
        if (turn % 2 == me)
            MPI_Send(job->mine.k, n, key, 1 - me, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(job->mine.k, n, key, 1 - me, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
    claim_seconds(me == 0 ? (now() - start) / (2 * TRIPS) : 0);
    MPI_Type_free(&key);
}
