// Tangled from the chapter primes; edit that.
#include "harness/course.h"
#include "harness/options.h"
#include "harness/print.h"
#include "harness/simulation.h"
#include "parperf/primes/pp_primes.h"
#include "primes/job.h"
#include <math.h>
#define RUNG_LIST "primes/rungs.def"
#include "harness/table.h"

static const size_t largest = PP_LARGEST_LIMIT;
static const char *kmax, *limit, *tally;

static const char *declines(const struct rung *rung, const size_t *size)
{
    bool wide = rung->kind == DIVISION && size[0] > INT32_MAX;
    return wide ? "trial division is in 32 bits" : NULL;
}

static void poison(struct job *job, const struct rung *rung)
{
    (void)rung;
    job->count = UINT64_MAX, job->startup = 0;
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    struct verdict v = {.right = job->count == job->expected,
                        .error = fabs((double)job->count - job->expected),
                        .notes = {{"count", job->count}}};
    snprintf(v.why, sizeof v.why, "it counted %ju, not %ju",
             (uintmax_t)job->count, (uintmax_t)job->expected);
    if (job->startup > 0)
        v.notes[1] = (struct note){"startup", job->startup};
    else if (tally && rung->kind == DIVISION)
        tally_divisions((int)job->limit, v.notes + 1);
    return v;
}

static bool course(int count, char **arguments)
{
    (void)arguments;
    if (count || (kmax && limit))
        die(BAD_INPUT, "expected --kmax K or --limit X; try --help");
    size_t size[DIMENSIONS] = {simulated() ? 6001 : 180000001};
    if (kmax)
        size[0] = 6 * whole_number(kmax, "--kmax", 1, largest / 6) + 1;
    if (limit) // there are as many primes up to 0 as up to 1
        size[0] = fmax(1, whole_number(limit, "--limit", 0, largest));
    struct job *job = job_of_size(size);
    struct outcome o = solve(job, size, false);
    if (!o.right)
        remark("%s", o.why);
    else if (!options.csv) {
        printf("N_primes: %.0f\n", o.verdict.notes[0].value - (limit ? 0 : 2));
        print_time(&o);
    }
    close_job(job);
    return o.right;
}

int main(int argc, char **argv)
{
    const struct problem problem = {
        .name = "primes",
        .about = "Counts the primes up to X.",
        .dimensions = "X",
        .largest = largest,
        .small = "1,2,5,121,6001,100489",
        .large = "2147483648,4294967297,100000000003",
        .rungs = rungs,
        .layout = job_layout,
        .reference = reference,
        .poison = poison,
        .check = check,
        .declines = declines,
        .course_usage = "[--kmax K | --limit X]",
        .course = course,
        .extras = {{"kmax", "count to 6K + 1, less 2 and 3", &kmax, NULL},
                   {"limit", "count all the primes to X", &limit, NULL},
                   {"tally", "divisions: count those too", &tally,
                    "divisions"}},
    };
    return harness_main(&problem, argc, argv);
}
