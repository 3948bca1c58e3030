#include "solve.h"
#include <stdlib.h>
#include <string.h>

void solve(int rank, int ranks, int n, const uint32_t *mine, uint32_t *sums)
{
    if (rank > 0) {
        MPI_Send(mine, n, MPI_UINT32_T, 0, 0, MPI_COMM_WORLD);
        MPI_Recv(sums, n, MPI_UINT32_T, 0, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        return;
    }
    uint32_t *theirs = malloc(n * sizeof *theirs);
    memcpy(sums, mine, n * sizeof *sums);
    for (int from = 1; from < ranks; from++) {
        MPI_Recv(theirs, n, MPI_UINT32_T, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        for (int i = 0; i < n; i++)
            sums[i] += theirs[i];
    }
    for (int to = 1; to < ranks; to++)
        MPI_Send(sums, n, MPI_UINT32_T, to, 0, MPI_COMM_WORLD);
    free(theirs);
}
