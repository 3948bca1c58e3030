// Tangled from chapters/02-dependence.nw; edit that file.
// Loops whose iterations can be made to run out of order.
#pragma once
#include "harness/harness.h"

enum order { REVERSED = 1, SHUFFLED };

// Runs a stage with one loop in another order, as the knobs say.
void run_reordered(void (*stage)(struct job *), struct job *);
size_t reordered_turn(size_t step, size_t count);
extern int reordered_loop; // 0 for none

static inline size_t turn(int loop, size_t step, size_t count)
{
    return loop == reordered_loop ? reordered_turn(step, count) : step;
}

#define FOR(v, first, end, loop)                                    \
    for (size_t v##_step = 0, v##_count = (end) - (first), (v) = 0; \
         v##_step < v##_count &&                                    \
         ((v) = (first) + turn(loop, v##_step, v##_count), true);   \
         v##_step++)
