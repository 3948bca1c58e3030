// Tangled from chapters/02-dependence.nw; edit that file.
#include "dependence/order.h"
#include <stdlib.h>

int reordered_loop;
static size_t *shuffled;

size_t reordered_turn(size_t step, size_t count)
{
    if (knob("order") == REVERSED)
        return count - 1 - step;
    if (!shuffled) {
        shuffled = allocate(count, sizeof *shuffled);
        shuffled[0] = 0;
        for (size_t i = 1; i < count; i++) {
            size_t other = random_bits(count, i) % i;
            shuffled[i] = shuffled[other];
            shuffled[other] = i;
        }
    }
    return shuffled[step];
}

void run_reordered(void (*stage)(struct job *), struct job *job)
{
    reordered_loop = knob("loop");
    stage(job);
    reordered_loop = 0;
    free(shuffled);
    shuffled = NULL;
}
