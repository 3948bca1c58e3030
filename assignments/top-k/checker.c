#include "assignment/assignment.h"
#include "harness/gpu.h"

static void call(struct job *j, solver *function)
{
    uint32_t *work = gpu_scratch((j->n + (1 << 16)) * sizeof *work);
    function((int)j->n, (int)j->k, j->gpu_keys, j->gpu_largest, work);
}

// By the size's remainder the keys are random, rising, of three values, or zero.
static void generate(struct job *j, uint64_t seed)
{
    for (size_t e = 0; e < j->n; e++) {
        uint32_t bits = (uint32_t)random_bits(seed, e);
        uint32_t kinds[] = {bits, e, ~0U - bits % 3 * 257, 0};
        j->keys[e] = kinds[j->n % 4];
    }
}

static int falling(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x < y) - (x > y);
}

static void reference(struct job *j)
{
    uint32_t *all = allocate(j->n, sizeof *all);
    memcpy(all, j->keys, j->n * sizeof *all);
    qsort(all, j->n, sizeof *all, falling);
    memcpy(j->due, all, j->k * sizeof *all);
    free(all);
}

ASSIGNMENT(.dimensions = "n k",
           .small = "1x1,256x256,5000x37,9001x20,14x9,3002x5,1503x7",
           .generate = generate, .reference = reference)
