// Tangled from the chapter attention; edit that.
#include "attention/job.h"
#include <string.h>

const char *timed_phase;

void run_phase(const char *name, job_step *step, struct job *job)
{
    bool apart = timed_phase && strcmp(timed_phase, "all") != 0;
    if (apart)
        team_barrier();
    double start = now();
    step(job);
    if (apart && strcmp(timed_phase, name) == 0)
        claim_seconds(fmax(now() - start, 1e-9));
}

void on_all_ranks(struct job *job, job_step *compute)
{
    run_phase("distribute", distribute, job);
    run_phase("compute", compute, job);
    run_phase("gather", gather, job);
}
