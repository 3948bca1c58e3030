#include "solve.h"
#include <stdlib.h>
#include <string.h>

static void add(uint32_t *sums, const uint32_t *theirs, int n)
{
    for (int i = 0; i < n; i++)
        sums[i] += theirs[i];
}

// Either rank may be MPI_PROC_NULL.
static void swap(const uint32_t *x, int sent, int to, uint32_t *y, int got,
                 int from)
{
    MPI_Sendrecv(x, sent, MPI_UINT32_T, to, 0, y, got, MPI_UINT32_T, from, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static int start_of(int piece, int ranks, int n)
{
    return (int)((long)piece * n / ranks);
}

void solve(int rank, int ranks, int n, const uint32_t *mine, uint32_t *sums)
{
    uint32_t *theirs = malloc(n * sizeof *theirs);
    memcpy(sums, mine, n * sizeof *sums);
    int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
    for (int step = 0, piece = rank; step < 2 * (ranks - 1); step++) {
        int from = start_of(piece, ranks, n),
            sent = start_of(piece + 1, ranks, n) - from;
        piece = (piece + ranks - 1) % ranks;
        int to = start_of(piece, ranks, n),
            got = start_of(piece + 1, ranks, n) - to;
        swap(sums + from, sent, next, theirs, got, previous);
        if (step < ranks - 1)
            add(sums + to, theirs, got);
        else
            memcpy(sums + to, theirs, got * sizeof *sums);
    }
    free(theirs);
}
