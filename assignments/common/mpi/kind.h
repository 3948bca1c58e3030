// The rungs of an assignment in MPI. Their time is the clock's, of network.h.
#include "assignment/clock.h"

static struct moment ended;
static struct verdict (*own_check)(struct job *, const struct rung *);

static void time_call(struct job *job, bool strict)
{
    start_clock(strict);
    call(job, solve);
    ended = stop_clock();
    claim_seconds(ended.seconds);
}

void yours(struct job *job)
{
    time_call(job, false);
}

void strictly(struct job *job)
{
    time_call(job, true);
}

// Rank 0 prints the verdict, so it must have that of the first wrong rank.
static struct verdict check_all(struct job *job, const struct rung *rung)
{
    struct verdict v =
        own_check ? own_check(job, rung) : compare_with_reference(job);
    int ranks = team_size(),
        wrong = ranks - (int)team_max(v.right ? 0 : ranks - team_rank());
    if (wrong < ranks) {
        char why[sizeof v.why];
        memcpy(why, v.why, sizeof why);
        MPI_Bcast(why, sizeof why, MPI_CHAR, wrong, MPI_COMM_WORLD);
        snprintf(v.why, sizeof v.why, "on rank %d of %d, %.120s", wrong, ranks,
                 why);
        v.right = false;
    }
    bool last = ended.seconds == team_max(ended.seconds);
    v.notes[0] = (struct note){"messages", team_max(last ? ended.messages : 0)};
    return v;
}

static void adapt(struct problem *problem)
{
    own_check = problem->check, problem->check = check_all;
}
