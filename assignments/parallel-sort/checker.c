#include "assignment/assignment.h"

static void call(struct job *j, solver *function)
{
    function(team_rank(), team_size(), (int)j->n, j->keys, j->sorted);
}

static int rising(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

// By the size's remainder the keys are random, falling, of three values, or equal.
static void generate(struct job *j, uint64_t seed)
{
    size_t count = team_size() * j->n, first = team_rank() * j->n;
    uint32_t *all = allocate(count, sizeof *all);
    for (size_t e = 0; e < count; e++) {
        uint32_t bits = (uint32_t)random_bits(seed, e);
        uint32_t kinds[] = {bits, ~(uint32_t)e, bits % 3 << 30, ~0U};
        all[e] = kinds[j->n % 4];
    }
    memcpy(j->keys, all + first, j->n * sizeof *all);
    qsort(all, count, sizeof *all, rising);
    memcpy(j->due, all + first, j->n * sizeof *all);
    free(all);
}

ASSIGNMENT(.dimensions = "n", .small = "1,4,100,101,102,103",
           .generate = generate)
