// Tangled from the chapter primes; edit that.
#include "parperf/primes/primes.h"
#include <math.h>
#include <stdlib.h>

static void list_primes(struct plan *plan, const uint8_t *t_for)
{
    uint64_t root = (uint64_t)sqrt((double)plan->limit); // exact below 2^52
    uint8_t *crossed = calloc(root / 2 + 1, 1);
    if (crossed)
        plan->primes = malloc((root / 4 + 1) * sizeof *plan->primes);
    for (uint64_t p = 3; crossed && plan->primes && p <= root; p += 2) {
        if (crossed[p / 2])
            continue;
        for (uint64_t multiple = p * p; multiple <= root; multiple += 2 * p)
            crossed[multiple / 2] = 1;
        if (p > 7)
            plan->primes[plan->count++] =
                (struct sieving_prime){p, (t_for[p % WHEEL] * p + 1) / WHEEL};
    }
    free(crossed);
}

struct plan pp_plan_sieve(uint64_t limit)
{
    limit += limit == 0; // the number 1 is always there to be taken off
    struct plan plan = {.limit = limit};
    uint8_t t_for[WHEEL] = {0};
    for (int r = 1, spoke = 0; r < WHEEL; r += 2)
        if (r % 3 && r % 5 && r % 7) {
            plan.spokes[spoke++] = (uint8_t)r;
            while ((t_for[r] * r + 1) % WHEEL)
                t_for[r]++;
        }
    list_primes(&plan, t_for);
    uint64_t words = tiles_in(tiles_in(limit, WHEEL), 32);
    plan.words = (uint32_t)smaller(tiles_in(words, 4), WORDS);
    plan.segments = tiles_in(words, plan.words) * SPOKES;
    int of_wheel = (limit >= 2) + (limit >= 3) + (limit >= 5) + (limit >= 7);
    plan.add_back = (uint64_t)plan.count + of_wheel - 1; // modulo 2^64
    return plan;
}
