#include "solve.h"
#include <stdlib.h>
#include <string.h>

static int rising(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

// The lower rank of the two keeps the lower half.
static void merge_and_split(int rank, int partner, int n, uint32_t *keys)
{
    uint32_t *theirs = malloc(2L * n * sizeof *theirs), *kept = theirs + n;
    MPI_Sendrecv(keys, n, MPI_UINT32_T, partner, 0, theirs, n, MPI_UINT32_T,
                 partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    int step = rank < partner ? 1 : -1, i = rank < partner ? 0 : n - 1, j = i;
    for (int e = i; e >= 0 && e < n; e += step)
        if ((keys[i] < theirs[j]) == (rank < partner))
            kept[e] = keys[i], i += step;
        else
            kept[e] = theirs[j], j += step;
    memcpy(keys, kept, n * sizeof *keys);
    free(theirs);
}

void solve(int rank, int ranks, int n, const uint32_t *keys, uint32_t *sorted)
{
    memcpy(sorted, keys, n * sizeof *keys);
    qsort(sorted, n, sizeof *sorted, rising);
    // Every comparison points the same way, so missing ranks can be left out.
    for (int run = 2; run / 2 < ranks; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int partner = rank ^ (gap == run / 2 ? run - 1 : gap);
            if (partner < ranks)
                merge_and_split(rank, partner, n, sorted);
        }
}
