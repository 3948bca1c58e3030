// Tangled from chapters/18-scheduling.nw; edit that file.
#include "scheduling/job.h"
#include <string.h>

void cpu_serial(struct job *job)
{
    int free_at[MOST_CORES] = {0}, core_of[MOST_CORES], now = 0;
    memset(core_of, -1, sizeof core_of);
    for (int i = 0; i < job->n; i++) {
        int p = job->tasks[i].priority, c = core_of[p];
        if (c < 0) {
            for (c = 0; free_at[c] > now; c++)
                continue;
            core_of[p] = c;
        }
        now = free_at[c] > now ? free_at[c] : now;
        job->finish[i] = free_at[c] = now + job->tasks[i].duration;
    }
}
