// Tangled from the chapter primes; edit that.
#include "parperf/core/call.cuh"
#include "parperf/primes/primes.h"
#include "parperf/core/block_sum.cuh"
#include <stdlib.h>

constexpr uint32_t THREADS = 512;

static __device__ void cross_out(uint32_t *crossed, struct segment s,
                                 struct sieving_prime prime, uint32_t me,
                                 uint32_t threads)
{
    uint32_t bit = first_hit(prime, s.r, s.first) + me * prime.p;
    for (; bit < s.bits; bit += threads * prime.p)
        atomicOr(&crossed[bit / 32], 1U << bit % 32);
}

static __global__ void sieve(unsigned long long *total, struct plan plan)
{
    __shared__ uint32_t crossed[WORDS];
    struct segment s = segment_of(&plan, blockIdx.x);
    uint32_t t = threadIdx.x;
    // set this thread's words from the tiny primes
    uint32_t mine[WORDS / THREADS] = {};
    for (uint32_t i = 0; i < plan.tiny; i++) {
        uint32_t p = plan.primes[i].p, back = 32 * THREADS % p;
        uint64_t comb = 1 | 1ULL << p | (p < 16 ? 1ULL << 2 * p : 0);
        uint32_t shift = first_hit(plan.primes[i], s.r, s.first + 32ULL * t);
        for (uint32_t &word : mine) {
            word |= (uint32_t)(comb << shift);
            shift =
                min(shift - back, shift - back + p); // modulo p, if unsigned
        }
    }
    for (uint32_t turn = 0; turn < WORDS / THREADS; turn++)
        crossed[t + turn * THREADS] = mine[turn];
    __syncthreads();
    for (uint32_t i = plan.tiny + t / 32; i < plan.small; i += THREADS / 32) {
        cross_out(crossed, s, plan.primes[i], t % 32, 32);
        __syncwarp();
    }
    for (uint32_t first = plan.small; first < plan.count; first += THREADS) {
        if (first + t < plan.count)
            cross_out(crossed, s, plan.primes[first + t], 0, 1);
        __syncwarp();
    }
    __syncthreads();
    // count the bits that still stand
    uint32_t count = 0;
    for (uint32_t w = t; 32 * w < s.bits; w += THREADS)
        count += __popc(standing(crossed[w], w, s.bits));
    count = block_sum(count);
    if (t == 0)
        atomicAdd(total, (unsigned long long)count);
}

constexpr uint32_t BATCH = 1920, DELIVERERS = 128;

struct batch {
    uint32_t first, count;
    uint16_t half_offsets[BATCH];
};

static __global__ void deliver(sieving_prime *to, batch from, uint64_t *total,
                               uint64_t add_back)
{
    uint32_t i = blockIdx.x * DELIVERERS + threadIdx.x;
    if (i < from.count) {
        uint32_t p = from.first + 2 * from.half_offsets[i], t = WHEEL - 1;
        for (int power = 0; power < 11; power++)
            t = t * (p % WHEEL) % WHEEL;
        to[i] = {p, (uint32_t)(((uint64_t)t * p + 1) / WHEEL)};
    }
    if (i == 0)
        *total = add_back;
}

pp_status pp_sieve(const pp_gpu *gpu, uint64_t limit, uint32_t small,
                   uint64_t *count)
{
    pp_call call = pp_begin(gpu);
    struct plan plan = pp_plan_sieve(limit);
    sieving_prime *list = plan.primes;
    if (!list)
        return PP_NO_MEMORY;
    for (uint32_t i = 0; i < plan.count; i++) {
        plan.tiny += list[i].p < 64;
        plan.small += list[i].p < 64 || list[i].p < small;
    }
    plan.primes = (sieving_prime *)pp_work(&call, plan.count * sizeof *list);
    for (size_t first = 0; first == 0 || first < plan.count; first += BATCH) {
        batch some = {};
        some.count = smaller(BATCH, plan.count - first);
        some.first = some.count ? list[first].p : 0;
        for (uint32_t i = 0; i < some.count; i++)
            some.half_offsets[i] = (list[first + i].p - some.first) / 2;
        pp_launch(&call, deliver, BATCH / DELIVERERS, DELIVERERS, 0,
                  plan.primes + first, some, count, plan.add_back);
    }
    free(list);
    pp_launch(&call, sieve, plan.segments, THREADS, 0,
              (unsigned long long *)count, plan);
    return pp_end(&call);
}
