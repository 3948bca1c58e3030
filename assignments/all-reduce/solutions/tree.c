#include "solve.h"
#include <stdlib.h>
#include <string.h>

static void add(uint32_t *sums, const uint32_t *theirs, int n)
{
    for (int i = 0; i < n; i++)
        sums[i] += theirs[i];
}

void solve(int rank, int ranks, int n, const uint32_t *mine, uint32_t *sums)
{
    uint32_t *theirs = malloc(n * sizeof *theirs);
    memcpy(sums, mine, n * sizeof *sums);
    int gap = 1;
    for (; gap < ranks && rank % (2 * gap) == 0; gap *= 2)
        if (rank + gap < ranks) {
            MPI_Recv(theirs, n, MPI_UINT32_T, rank + gap, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
            add(sums, theirs, n);
        }
    if (rank > 0) {
        MPI_Send(sums, n, MPI_UINT32_T, rank - gap, 0, MPI_COMM_WORLD);
        MPI_Recv(sums, n, MPI_UINT32_T, rank - gap, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    }
    for (gap /= 2; gap > 0; gap /= 2)
        if (rank + gap < ranks)
            MPI_Send(sums, n, MPI_UINT32_T, rank + gap, 0, MPI_COMM_WORLD);
    free(theirs);
}
