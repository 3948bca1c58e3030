// Tangled from the chapter primes; edit that.
#include "primes/candidates.h"
#include "primes/job.h"
#include <stdlib.h>

void reference(struct job *job)
{
    uint64_t x = job->limit, root = (uint64_t)sqrt((double)x);
    uint64_t *low = allocate(2 * (root + 1), sizeof *low); // S(i)
    uint64_t *high = low + root + 1;                       // S(x / i)
    high[1] = x - 1;
    for (uint64_t i = 1; i <= root; i++)
        low[i] = i - 1, high[i] = x / i - 1;
    for (uint64_t p = 2; p <= root; p++) {
        uint64_t before = low[p - 1], end = smaller(root, x / (p * p));
        if (low[p] == before)
            continue;
        for (uint64_t i = 1; i <= end; i++)
            high[i] -=
                (i * p <= root ? high[i * p] : low[x / (i * p)]) - before;
        for (uint64_t i = root; i >= p * p; i--)
            low[i] -= low[i / p] - before;
    }
    job->expected = high[1];
    free(low);
}

void tally_divisions(int limit, struct note *notes)
{
    int candidates = 2 * kmax_for(limit);
    double done = 0, offered = 0;
#pragma omp parallel for schedule(dynamic, 64) reduction(+ : done, offered)
    for (int first = 0; first < candidates; first += 32) {
        int most = 0, x, y, ymax, prime;
        for (int c = first; c < first + 32 && c < candidates; c++) {
            int k = c / 2 + 1, j = c % 2;
            // set prime to whether candidate k, j is one
            x = 6 * k + (2 * j - 1);
            ymax = (int)ceil(sqrt((double)x));
            prime = x <= limit;
            for (y = 3; y <= ymax; y += 2)
                if (x % y == 0) {
                    prime = 0;
                    break;
                }
            int divisions = (y - 1) / 2 - prime;
            done += divisions, most = divisions > most ? divisions : most;
        }
        offered += 32.0 * most;
    }
    notes[0] = (struct note){"divisions", done};
    notes[1] = (struct note){"busy", done / fmax(offered, 1)};
}
