#include "assignment/assignment.h"

static void call(struct job *j, solver *function)
{
    function(j->count, j->m, j->n, j->a, j->b, j->distances);
}

// The pairs are unrelated, closely related, and of one letter, in turn.
static void generate(struct job *j, uint64_t seed)
{
    for (size_t e = 0; e < j->count * j->m; e++)
        j->a[e] = e / j->m % 5 == 4 ? 2 : random_bits(seed, e) % 4;
    for (size_t p = 0; p < j->count; p++)
        for (size_t t = 0, from = 0; t < j->n; t++) {
            uint64_t bits = random_bits(seed + 1, p * j->n + t);
            from += bits / 4 % 50 == 0;
            bool copied = p % 2 && bits / 256 % 20 && from < j->m;
            j->b[p * j->n + t] = copied ? j->a[p * j->m + from++] : bits % 4;
        }
}

static void reference(struct job *j)
{
    plain_solve(j->count, j->m, j->n, j->a, j->b, j->due);
}

ASSIGNMENT(.dimensions = "count m n",
           .small = "1x1x1,3x1x70,2x67x1,7x64x64,13x129x35,37x63x300,5x700x531",
           .generate = generate, .reference = reference)
