#include "solve.h"
#include <stdlib.h>
#include <string.h>

static int rising(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

void solve(int rank, int ranks, int n, const uint32_t *keys, uint32_t *sorted)
{
    if (rank > 0) {
        MPI_Send(keys, n, MPI_UINT32_T, 0, 0, MPI_COMM_WORLD);
        MPI_Recv(sorted, n, MPI_UINT32_T, 0, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        return;
    }
    uint32_t *all = malloc((size_t)ranks * n * sizeof *all);
    memcpy(all, keys, n * sizeof *all);
    for (int from = 1; from < ranks; from++)
        MPI_Recv(all + (size_t)from * n, n, MPI_UINT32_T, from, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    qsort(all, (size_t)ranks * n, sizeof *all, rising);
    memcpy(sorted, all, n * sizeof *all);
    for (int to = 1; to < ranks; to++)
        MPI_Send(all + (size_t)to * n, n, MPI_UINT32_T, to, 0, MPI_COMM_WORLD);
    free(all);
}
