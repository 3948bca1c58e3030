// The rungs of an assignment in OpenMP. They are timed by the processor's time
// that they use, which other programs on the machine do not add to.
#include <time.h>

solver plain_solve; // the file that the students start from

static double processor_seconds(void)
{
    struct timespec t;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

// In some containers that clock moves only every 10 ms. There the harness's own
// reading of the wall clock must stand.
static void time_call(struct job *job, solver *function)
{
    double start = processor_seconds();
    bool fine = processor_seconds() > start;
    call(job, function);
    if (fine)
        claim_seconds(processor_seconds() - start);
}

void plain(struct job *job)
{
    time_call(job, plain_solve);
}

void yours(struct job *job)
{
    time_call(job, solve);
}

static void adapt(struct problem *problem)
{
    (void)problem;
}
