#include "solve.h"
#include <stdlib.h>
#include <string.h>

static int rising(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

enum { SAMPLES = 64 }; // from each rank

// Every rank's `each` words go to every other, in no particular order.
static void gather(int rank, int ranks, int each, uint32_t *all)
{
    for (int have = 1; have < ranks; have *= 2) {
        int words = (ranks - have < have ? ranks - have : have) * each;
        MPI_Sendrecv(all, words, MPI_UINT32_T, (rank + ranks - have) % ranks, 0,
                     all + (long)have * each, words, MPI_UINT32_T,
                     (rank + have) % ranks, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
}

// Sends rank r the keys from starts[r]. Returns how many came, in order.
static int deal(int rank, int ranks, const uint32_t *keys, const int *starts,
                uint32_t *to, int room)
{
    int count = starts[rank + 1] - starts[rank];
    memcpy(to, keys + starts[rank], count * sizeof *to);
    for (int gap = 1, got; gap < ranks; gap++, count += got) {
        int r = (rank + gap) % ranks;
        MPI_Status status;
        MPI_Sendrecv(keys + starts[r], starts[r + 1] - starts[r], MPI_UINT32_T,
                     r, 0, to + count, room - count, MPI_UINT32_T,
                     (rank + ranks - gap) % ranks, 0, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_UINT32_T, &got);
    }
    qsort(to, count, sizeof *to, rising);
    return count;
}

void solve(int rank, int ranks, int n, const uint32_t *keys, uint32_t *sorted)
{
    memcpy(sorted, keys, n * sizeof *keys);
    qsort(sorted, n, sizeof *sorted, rising);
    uint32_t *shared = malloc((size_t)ranks * SAMPLES * sizeof *shared);
    uint32_t *bucket = malloc((size_t)ranks * n * sizeof *bucket);
    int *starts = calloc(ranks + 1, sizeof *starts);
    for (long e = 0; e < SAMPLES; e++)
        shared[e] = sorted[e * n / SAMPLES];
    gather(rank, ranks, SAMPLES, shared);
    qsort(shared, (size_t)ranks * SAMPLES, sizeof *shared, rising);
    for (int r = 1, i = 0; r <= ranks; starts[r++] = i)
        while (i < n && (r == ranks || sorted[i] < shared[(long)r * SAMPLES]))
            i++;
    int count = deal(rank, ranks, sorted, starts, bucket, ranks * n);

    // After the gathering, word e is the count of the rank that is e after ours.
    long before = 0;
    shared[0] = count;
    gather(rank, ranks, 1, shared);
    for (int e = ranks - rank; e < ranks; e++)
        before += shared[e];
    for (int r = 0; r <= ranks; r++) {
        long at = (long)r * n - before;
        starts[r] = at < 0 ? 0 : at > count ? count : (int)at;
    }
    deal(rank, ranks, bucket, starts, sorted, n);
    free(shared), free(bucket), free(starts);
}
