// Tangled from the chapter tsp; edit that.
#include "harness/course.h"
#include "harness/options.h"
#include "harness/print.h"
#include "harness/simulation.h"
#include "readers/output.h"
#include "tsp/job.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#define RUNG_LIST "tsp/rungs.def"
#include "harness/table.h"

static const char *cities, *tsplib, *trials, *seconds, *out, *optimum, *tour;
static const char *attempts;

static const char *declines(const struct rung *rung, const size_t *size)
{
    bool vast = only_checking() && rung->kind == EVERY && size[0] > 8;
    if (vast && simulated())
        return "the simulator would take too long";
    return job_declines(rung, size);
}

static struct job *configured(struct job *job, uint64_t seed)
{
    char *end = NULL;
    job->seed = seed;
    job->trials = 117440512ULL * 11 / (job->n > 16 ? job->n : 11);
    if (only_checking())
        job->trials = options.large ? 100003 : 131;
    if (trials)
        job->trials = whole_number(trials, "--trials", 1, 4000000000);
    job->seconds = seconds ? strtod(seconds, &end) : job->n > 100 ? 10 : 1;
    if ((end && *end) || !(job->seconds >= 0.001 && job->seconds <= 1e6))
        die(BAD_INPUT, "--seconds must be from 0.001 to 1000000, not '%s'",
            seconds);
    if (attempts)
        job->attempts = (int)whole_number(attempts, "--attempts", 1, 1000000);
    job->optimum = optimum ? whole_number(optimum, "--optimum", 0, 1ULL << 40)
                   : tour  ? read_tour_length(job, tour)
                           : exact_optimum(job);
    return job;
}

static struct job *create(const size_t *size, uint64_t seed)
{
    if (cities || tsplib || out)
        die(BAD_INPUT, "--cities, --tsplib and --out do not go with --size");
    return configured(generate(size[0], seed), seed);
}

static void report(const struct job *job, const struct outcome *o)
{
    int n = job->n, first = 0;
    while (job->shortest[first] != 0)
        first++;
    if (out) {
        struct output output;
        FILE *file = output_open(&output, out);
        for (int i = 0; i <= n; i++) {
            const double *p = job->points + 3L * job->shortest[(first + i) % n];
            for (int k = 0; k < job->axes; k++)
                fprintf(file, "%.6f%c", p[k], k + 1 < job->axes ? ' ' : '\n');
        }
        output_commit(&output);
    }
    if (options.csv)
        return;
    printf("length: %.*f\ntour:", tsplib ? 0 : 3,
           length_of(job, job->shortest));
    for (int i = 0; i < n; i++)
        printf(" %u", job->shortest[(first + i) % n] + (tsplib != NULL));
    putchar('\n');
    print_time(o);
}

static const char *usual_rungs(size_t generated)
{
    bool shaped = knob_is_set("block") || knob_is_set("grid");
    if (seconds && (trials || shaped))
        die(BAD_INPUT, "--seconds is for the search, and --trials, --block and "
                       "--grid for sampling");
    bool by_default = tsplib || generated > MOST_IN_TABLE;
    if (seconds || (by_default && !trials && !shaped))
        return "cpu_search,gpu_search";
    return shaped ? "cpu_serial,cpu_packed,gpu_plain,gpu_published"
                  : "cpu_serial,cpu_packed,gpu_plain,gpu_published,"
                    "gpu_packed,gpu_tabled";
}

static void label_with(const char *path)
{
    static char label[48] = "instance=";
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (size_t i = 0; i < 32 && isalnum((unsigned char)name[i]); i++)
        label[9 + i] = name[i], label_results(label);
}

static bool course(int count, char **arguments)
{
    (void)arguments;
    if (count || (cities && tsplib))
        die(BAD_INPUT, "expected --cities N or --tsplib FILE; try --help");
    size_t size[DIMENSIONS] = {11};
    if (cities)
        size[0] = whole_number(cities, "--cities", 1, MOST_CITIES);
    if (!options.named)
        prefer_rungs(usual_rungs(size[0]));
    require_room(size);
    struct job *job =
        tsplib ? read_instance(tsplib) : generate(size[0], options.seed);
    size[0] = job->n;
    if (tsplib)
        label_with(tsplib);
    if (!job->table && !options.named && !strstr(options.rungs, "search"))
        die(BAD_INPUT, "sampling takes at most %d cities; use --seconds",
            MOST_IN_TABLE);
    if (out)
        check_output(out);
    if (out && !job->points)
        die(BAD_INPUT, "%s gives no coordinates for --out to write", tsplib);
    struct outcome o = solve(configured(job, options.seed), size, false);
    if (o.right)
        report(job, &o);
    else
        remark("%s", o.why);
    job_destroy(job);
    return o.right;
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "tsp",
        .about = "Finds a short tour of n cities.",
        .dimensions = "n",
        .largest = MOST_CITIES,
        .small = "1,2,3,4,7,11,16,37,5003",
        .large = "13,110,1024,5000,100000",
        .rungs = rungs,
        .bytes = job_bytes,
        .create = create,
        .poison = job_poison,
        .check = job_check,
        .work = job_work,
        .destroy = job_destroy,
        .declines = declines,
        .course_usage = "[--cities N | --tsplib FILE] [--out FILE]",
        .course = course,
        // the program's own options
        .extras =
            {
                {"cities", "generate so many (default 11)", &cities, NULL},
                {"tsplib", "read the instance from this file", &tsplib, NULL},
                {"trials", "sample so many tours", &trials, NULL},
                {"block", "the threads in a block of a sampler", NULL, NULL},
                {"grid", "the number of its blocks", NULL, NULL},
                {"seconds", "search for so long", &seconds, NULL},
                {"optimum", "the best length, if known; a search stops there",
                 &optimum, NULL},
                {"tour", "the same, from a .opt.tour file", &tour, NULL},
                {"attempts", "count the optima found in so many runs",
                 &attempts, NULL},
                {"out", "write the tour's points here", &out, NULL},
            },
    };
    return harness_main(&problem, argc, argv);
}
