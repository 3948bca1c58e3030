// Tangled from chapters/05-reduction.nw; edit that file.
#include "harness/course.h"
#include "harness/options.h"
#include "harness/simulation.h"
#include "reduction/job.h"
#define RUNG_LIST "reduction/rungs.def"
#include "harness/table.h"

static const size_t largest = (size_t)1 << 36;
static const char *length, *reruns;

static struct job *create(const size_t *size, uint64_t seed)
{
    int times = reruns ? whole_number(reruns, "--reruns", 1, MOST_RERUNS) : 0;
    struct job *job = job_create(size, seed);
    job->reruns = times;
    return job;
}

static bool course(int count, char **arguments)
{
    size_t size[DIMENSIONS] = {simulated() ? 4099 : 2097152};
    if (count > (length == NULL))
        die(BAD_INPUT, "expected --n N; try --help");
    if (length || count)
        size[0] = whole_number(count ? arguments[0] : length, "N", 1, largest);
    require_room(size);
    struct job *job = create(size, options.seed);
    struct outcome o = solve(job, size, true);
    if (o.right && !options.csv) {
        printf("rung: %s\nsum: %.6f\nrelative error: %.3g\n", o.rung->name,
               o.verdict.notes[0].value, o.verdict.error);
        print_time(&o);
    }
    job_destroy(job);
    return o.right;
}

int main(int argc, char **argv)
{
    const struct problem problem = {
        .name = "reduction",
        .about = "Adds N floats.",
        .dimensions = "N",
        .largest = largest,
        .small = "1,2,3,33,257,4099,9002",
        .large = "2097152,2147483659",
        .rungs = rungs,
        .bytes = job_bytes,
        .create = create,
        .poison = job_poison,
        .check = job_check,
        .work = job_work,
        .destroy = job_destroy,
        .course_usage = "[--n N] [--block B]",
        .course = course,
        .extras = {{"n", "how many floats (default 2097152)", &length, NULL},
                   {"block", "the threads in a block of gpu_tree", NULL, NULL},
                   {"reruns", "count the different sums in so many more runs",
                    &reruns, NULL}},
    };
    return harness_main(&problem, argc, argv);
}
