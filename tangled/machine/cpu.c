// Tangled from the chapter machine; edit that.
#include "machine/job.h"
#include <stdatomic.h>

void cpu_chase(struct job *job)
{
    const uint32_t *table = job->table;
    uint32_t at = job->from, *tally = job->tally;
    size_t steps = job->steps;
    // follow the trail
    for (size_t step = 0; step < steps; step++)
        at = table[at];
    *tally = at;
}

void cpu_counters(struct job *job)
{
    size_t apart = knob("apart") / sizeof(uint32_t), steps = job->steps;
#pragma omp parallel
    {
        size_t me = omp_get_thread_num();
        _Atomic uint32_t *mine = (_Atomic uint32_t *)job->counters + me * apart;
        *mine = 0;
        for (size_t step = 0; step < steps; step++)
            atomic_fetch_add_explicit(mine, 1, memory_order_relaxed);
        job->tally[me] = *mine;
    }
}
