// Tangled from chapters/06-primes.nw; edit that file.
#include "primes/candidates.h"
#include "primes/job.h"
#include "primes/sieve.h"
#include <stdlib.h>
#include <string.h>

void cpu_serial(struct job *job)
{
    int limit = (int)job->limit, kmax = kmax_for(limit), count = 0;
    int x, y, ymax, prime;
    for (int k = 1; k <= kmax; k++)
        for (int j = 0; j < 2; j++) {
            // set prime to whether candidate k, j is one
            x = 6 * k + (2 * j - 1);
            ymax = (int)ceil(sqrt((double)x));
            prime = x <= limit;
            for (y = 3; y <= ymax; y += 2)
                if (x % y == 0) {
                    prime = 0;
                    break;
                }
            count += prime;
        }
    job->count = count + two_and_three(limit);
}

void cpu_openmp(struct job *job)
{
    int limit = (int)job->limit, kmax = kmax_for(limit), count = 0;
    int x, y, ymax, prime;
    // the loop under OpenMP
#pragma omp parallel for collapse(2) schedule(dynamic, 1024) \
        reduction(+ : count) private(x, y, ymax, prime)
    for (int k = 1; k <= kmax; k++)
        for (int j = 0; j < 2; j++) {
            // set prime to whether candidate k, j is one
            x = 6 * k + (2 * j - 1);
            ymax = (int)ceil(sqrt((double)x));
            prime = x <= limit;
            for (y = 3; y <= ymax; y += 2)
                if (x % y == 0) {
                    prime = 0;
                    break;
                }
            count += prime;
        }
    job->count = count + two_and_three(limit);
}

void cpu_sieve(struct job *job)
{
    struct plan plan = plan_for(job->limit);
    uint64_t count = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : count)
    for (uint64_t number = 0; number < plan.segments; number++) {
        struct segment s = segment_of(&plan, number);
        uint32_t crossed[WORDS];
        memset(crossed, 0, plan.words * sizeof *crossed);
        for (uint32_t i = 0; i < plan.count; i++) {
            uint32_t p = plan.primes[i].p;
            uint32_t bit = first_hit(plan.primes[i], s.r, s.first);
            for (; bit < s.bits; bit += p)
                crossed[bit / 32] |= 1U << bit % 32;
        }
        for (uint32_t w = 0; 32 * w < s.bits; w++)
            count += __builtin_popcount(standing(crossed[w], w, s.bits));
    }
    job->count = count + plan.add_back;
    free(plan.primes);
}
