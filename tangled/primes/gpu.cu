// Tangled from chapters/06-primes.nw; edit that file.
#include "primes/job.h"
#include "primes/sieve.h"
#include "reduction/sums.cuh"
#include <stdlib.h>

constexpr uint32_t THREADS = 512;

static __device__ void cross_out(uint32_t *crossed, struct segment s,
                                 struct sieving_prime prime, uint32_t me,
                                 uint32_t sharers)
{
    uint32_t bit = first_hit(prime, s.r, s.first) + me * prime.p;
    for (; bit < s.bits; bit += sharers * prime.p)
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

extern "C" void gpu_sieve(struct job *job)
{
    struct plan plan = plan_for(job->limit);
    uint32_t small = knob("small");
    for (uint32_t i = 0; i < plan.count; i++) {
        plan.tiny += plan.primes[i].p < 64;
        plan.small += plan.primes[i].p < 64 || plan.primes[i].p < small;
    }
    size_t bytes = plan.count * sizeof *plan.primes;
    unsigned long long count = 0, *total;
    total = (unsigned long long *)gpu_scratch(sizeof count + bytes);
    gpu_fill(total, 0, sizeof count);
    gpu_upload(total + 1, plan.primes, bytes);
    free(plan.primes);
    plan.primes = (struct sieving_prime *)(total + 1);
    sieve<<<plan.segments, THREADS>>>(total, plan);
    gpu_download(&count, total, sizeof count);
    job->count = count + plan.add_back;
}
