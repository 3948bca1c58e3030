// Tangled from the chapter harness; edit that.
#include "harness/team.h"
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int rank, size = 1, here = 1;

void team_start(int *argc, char ***argv)
{
    int granted = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    // share this host's cores among its ranks
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                        &host);
    MPI_Comm_size(host, &here);
    MPI_Comm_free(&host);
    if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads((omp_get_num_procs() + here - 1) / here);
}

// clang-format off
void team_finish(void) { MPI_Finalize(); }
int team_rank(void) { return rank; }
int team_size(void) { return size; }
int team_here(void) { return here; }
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
    if (size > 1) {
        usleep(300000); // or MPICH may end the job before it shows the line
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    MPI_Finalize();
    exit(status);
}
