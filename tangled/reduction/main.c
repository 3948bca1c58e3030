// Tangled from the chapter reduction; edit that.
#include "basics/rand_r.h"
#include "harness/course.h"
#include "harness/library.h"
#include "harness/options.h"
#include "harness/simulation.h"
#include "reduction/job.h"
#include <math.h>

enum { TASK_SIZE = 1 << 21, MOST_RERUNS = 1000 };
// How a rung adds: all into one float, block by block into one, or neither.
enum kind { CHAIN, TREE, BLOCKS, FIXED };
#define RUNG_LIST "reduction/rungs.def"
#include "harness/table.h"

static const size_t largest = (size_t)1 << 36;
static const char *length, *reruns;

void cpu_serial(struct job *job)
{
    float sum = 0;
    for (size_t i = 0; i < job->n; i++)
        sum += job->x[i];
    *job->sum = sum;
}

void cpu_threads(struct job *job)
{
    require_success(pp_sum_cpu(job->n, job->x, job->sum));
}

static void generate(struct job *job, uint64_t seed)
{
    job->reruns = reruns ? whole_number(reruns, "--reruns", 1, MOST_RERUNS) : 0;
    job->whole = options.small || options.large;
    long double sum = 0;
    uint32_t state = (uint32_t)(110 + seed);
    for (size_t i = 0; i < job->n; i++) {
        if (!job->whole)
            job->x[i] = draw_fraction(&state);
        else if (job->n <= TASK_SIZE)
            job->x[i] = (float)(1 + random_bits(seed, i) % 7);
        else
            job->x[i] = random_bits(seed, i) & 1 ? 1 : -1;
        sum += job->x[i];
    }
    job->exact = (double)sum;
    if (device_in_use(GPU))
        gpu_pin(job->sum, sizeof(float), true);
}

static void unpin(struct job *job)
{
    if (job->gpu_x)
        gpu_pin(job->sum, sizeof(float), false);
}

static int different_sums(struct job *job, const struct rung *rung)
{
    float seen[MOST_RERUNS + 1] = {*job->sum};
    int count = 1;
    for (int run = 0; run < job->reruns; run++) {
        run_again(rung, job);
        int at = 0;
        while (at < count && seen[at] != *job->sum)
            at++;
        seen[at] = *job->sum, count += at == count;
    }
    return count;
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    double sum = *job->sum, limit = rung->kind == CHAIN ? 2e-4 : 1e-5;
    if (rung->kind == TREE && knob("block") < 256)
        limit *= sqrt(256.0 / knob("block"));
    int different = different_sums(job, rung);
    struct verdict v = {.notes = {{"sum", sum}}};
    if (job->reruns)
        v.notes[1] = (struct note){"different", different};
    v.error = sum == job->exact ? 0 : fabs((sum - job->exact) / job->exact);
    v.right = v.error <= (job->whole ? 0 : limit);
    v.excused = !v.right && !job->whole && job->n > TASK_SIZE &&
                rung->kind != FIXED && v.error < 1;
    v.right &= different == 1 || rung->kind != FIXED;
    snprintf(v.why, sizeof v.why, "the sum is %.9g, not %.9g (%d different)",
             sum, job->exact, different);
    return v;
}

static bool course(int count, char **arguments)
{
    size_t size[DIMENSIONS] = {simulated() ? 4099 : TASK_SIZE};
    if (count > (length == NULL))
        die(BAD_INPUT, "expected --n N; try --help");
    if (length || count)
        size[0] = whole_number(count ? arguments[0] : length, "N", 1, largest);
    struct job *job = job_of_size(size);
    struct outcome o = solve(job, size, true);
    if (o.right && !options.csv) {
        printf("rung: %s\nsum: %.6f\nrelative error: %.3g\n", o.rung->name,
               o.verdict.notes[0].value, o.verdict.error);
        print_time(&o);
    }
    close_job(job);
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
        .layout = job_layout,
        .generate = generate,
        .check = check,
        .destroy = unpin,
        .course_usage = "[--n N] [--block B]",
        .course = course,
        .extras = {{"n", "how many floats (default 2097152)", &length, NULL},
                   {"block", "the threads in a block of gpu_tree", NULL, NULL},
                   {"reruns", "count the different sums in so many more runs",
                    &reruns, NULL}},
    };
    return harness_main(&problem, argc, argv);
}
