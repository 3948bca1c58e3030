#include "assignment/assignment.h"
#include "harness/gpu.h"

static void call(struct job *j, solver *function)
{
    function((int)j->m, (int)j->n, j->gpu_a, j->gpu_b, j->gpu_merged,
             j->gpu_sources, gpu_scratch(sizeof(int32_t) << 16));
}

// The keys climb by random steps, often of zero, and stop at the largest word.
static void climb_from(uint64_t key, uint32_t *x, size_t count, int step,
                       uint64_t seed)
{
    for (size_t e = 0; e < count; e++, key += random_bits(seed, e) % step)
        x[e] = (uint32_t)smaller(key, UINT32_MAX);
}

// By m's remainder they are mingled, all of b is first, or many are the largest.
static void generate(struct job *j, uint64_t seed)
{
    uint64_t start = j->m % 3 == 2 ? UINT32_MAX - j->m : 0;
    climb_from(j->m % 3 == 1 ? 1U << 31 : start, j->a, j->m, 5, seed);
    climb_from(start, j->b, j->n, 5, seed + 1);
}

static void reference(struct job *job)
{
    for (size_t i = 0, j = 0; i + j < job->m + job->n;) {
        bool from_a = j == job->n || (i < job->m && job->a[i] <= job->b[j]);
        job->due_merged[i + j] = from_a ? job->a[i] : job->b[j];
        job->due_sources[i + j] = (int32_t)(from_a ? i : job->m + j);
        i += from_a, j += !from_a;
    }
}

ASSIGNMENT(.dimensions = "m n",
           .small = "1x1,3x700,999x1,2500x3001,2048x2048,3002x2999,5001x4000",
           .generate = generate, .reference = reference)
