// Tangled from chapters/90-harness.nw; edit that file.
#include "harness/team.h"
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int rank, size = 1;

void team_start(int *argc, char ***argv)
{
    int granted = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
}

// clang-format off
void team_finish(void) { MPI_Finalize(); }
int team_rank(void) { return rank; }
int team_size(void) { return size; }
void team_barrier(void) { MPI_Barrier(MPI_COMM_WORLD); }
// clang-format on

double team_max(double value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

void team_abort(enum status status, const char *message)
{
    if (rank != 0)
        sleep(2);
    fprintf(stderr, "error: %s\n", message);
    if (size > 1)
        MPI_Abort(MPI_COMM_WORLD, status);
    MPI_Finalize();
    exit(status);
}
