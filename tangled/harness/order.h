// Tangled from the chapter harness; edit that.
// Loops whose iterations can be made to run out of order.
#pragma once
#include "harness/harness.h"
#include <stdio.h>
#include <stdlib.h>

enum order { REVERSED = 1, SHUFFLED };
static int reordered_loop; // 0 for none

static size_t *shuffled;
static bool reordered_loop_ran;

static inline size_t reordered_turn(size_t step, size_t count)
{
    reordered_loop_ran = true;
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

static inline void run_reordered(void (*stage)(struct job *), struct job *job)
{
    reordered_loop = knob("loop"), reordered_loop_ran = false;
    stage(job);
    if (!reordered_loop_ran)
        fprintf(stderr, "note: no loop with the number %d ran\n",
                reordered_loop);
    reordered_loop = 0;
    free(shuffled);
    shuffled = NULL;
}

static inline size_t turn(int loop, size_t step, size_t count)
{
    return loop == reordered_loop ? reordered_turn(step, count) : step;
}

#define FOR(v, first, end, loop)                                    \
    for (size_t v##_step = 0, v##_count = (end) - (first), (v) = 0; \
         v##_step < v##_count &&                                    \
         ((v) = (first) + turn(loop, v##_step, v##_count), true);   \
         v##_step++)
