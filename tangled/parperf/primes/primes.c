// Tangled from the chapter primes; edit that.
#include "parperf/primes/primes.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t sieve(struct plan plan)
{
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
    return count + plan.add_back;
}

pp_status pp_count_primes_cpu(uint64_t limit, uint64_t *count)
{
    if (limit > PP_LARGEST_LIMIT || !pp_is_array(count, 8, 1))
        return PP_BAD_ARGUMENT;
    struct plan plan = pp_plan_sieve(limit);
    if (!plan.primes)
        return PP_NO_MEMORY;
    *count = sieve(plan);
    free(plan.primes);
    return PP_OK;
}

pp_status pp_count_primes(const pp_gpu *gpu, uint64_t limit, uint64_t *count)
{
    if (limit > PP_LARGEST_LIMIT || !pp_is_array(count, 8, 1) ||
        !PP_APART(1, pp_space(gpu, pp_count_primes_work(limit)),
                  pp_array(count, 8, 1)))
        return PP_BAD_ARGUMENT;
    return PP_WITH_CUDA(pp_sieve(gpu, limit, 256, count));
}

size_t pp_count_primes_work(uint64_t limit)
{
    size_t most = (size_t)sqrt((double)limit) / 4 + 1;
    return pp_with_slack(most * sizeof(struct sieving_prime));
}
