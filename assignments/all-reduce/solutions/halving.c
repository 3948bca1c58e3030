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

static void among(int ranks, int rank, int n, uint32_t *sums, uint32_t *theirs)
{
    int gap = ranks / 2, lower = n / 2, partner = rank ^ gap;
    if (gap == 0)
        return;
    int kept = rank & gap ? n - lower : lower;
    uint32_t *own = rank & gap ? sums + lower : sums,
             *other = rank & gap ? sums : sums + lower;
    swap(other, n - kept, partner, theirs, kept, partner);
    add(own, theirs, kept);
    among(gap, rank, kept, own, theirs);
    swap(own, kept, partner, other, n - kept, partner);
}

void solve(int rank, int ranks, int n, const uint32_t *mine, uint32_t *sums)
{
    uint32_t *theirs = malloc(n * sizeof *theirs);
    memcpy(sums, mine, n * sizeof *sums);
    // The ranks beyond a power of two leave their part to a partner.
    int most = 1;
    while (2 * most <= ranks)
        most *= 2;
    if (rank >= most) {
        swap(mine, n, rank - most, sums, n, rank - most);
    } else {
        int extra = rank + most < ranks ? rank + most : MPI_PROC_NULL;
        swap(NULL, 0, MPI_PROC_NULL, theirs, n, extra);
        add(sums, theirs, extra == MPI_PROC_NULL ? 0 : n);
        among(most, rank, n, sums, theirs);
        swap(sums, n, extra, NULL, 0, MPI_PROC_NULL);
    }
    free(theirs);
}
