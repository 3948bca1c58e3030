// Tangled from the chapter attention; edit that.
#include "attention/case.h"
#include "attention/cpu/loops.h"
#include "attention/pytorch.h"
#include "harness/course.h"
#include "harness/gpu.h"
#include "harness/options.h"
#include <string.h>
#include <unistd.h>

static const char *needs_two_ranks(void)
{
    return team_size() < 2 ? "it needs two ranks" : NULL;
}

static const char *needs_gpu_alone(void)
{
    return team_size() > 1 ? "it runs as one process" : gpu_obstacle();
}

#define RUNG_LIST "attention/rungs.def"
#include "harness/table.h"

static const char *declines(const struct rung *rung, const size_t *size)
{
    (void)size;
    bool moving = timed_phase && (strcmp(timed_phase, "distribute") == 0 ||
                                  strcmp(timed_phase, "gather") == 0);
    return rung->kind == HELPER && moving ? "it has no such phase" : NULL;
}

static struct job *create(const size_t *size, uint64_t seed)
{
    double row = (double)size[1] * (double)(size[2] + size[3]);
    size_t known = smaller(size[0], (size_t)fmax(33, 0x1p26 / row));
    struct job *job = job_allocate(size, known);
    if (team_rank() == 0)
        generate(job, seed);
    return job;
}

static const char *size_to_generate;

static bool write_case(const char *path)
{
    size_t size[DIMENSIONS];
    const char *list = size_to_generate;
    if (!next_size(&list, size) || *list)
        die(BAD_INPUT, "--generate takes one size, such as 64x128x16x8");
    if (team_size() > 1)
        die(BAD_INPUT, "--generate runs as one process, without mpirun");
    if (access(path, F_OK) == 0)
        die(BAD_INPUT, "%s exists; remove it or choose another name", path);
    require_room(size);
    struct job *job = job_allocate(size, size[0]);
    generate(job, options.seed);
    case_write(path, job);
    job_destroy(job);
    return true;
}

static bool course(int count, char **arguments)
{
    if (count != 1)
        die(BAD_INPUT, "expected one case file, or --size; try --help");
    if (size_to_generate)
        return write_case(arguments[0]);
    size_t size[DIMENSIONS] = {0};
    FILE *file = team_rank() == 0 ? case_open(arguments[0], size) : NULL;
    for (int d = 0; d < 4; d++)
        size[d] = (size_t)team_max((double)size[d]);
    require_room(size);
    struct job *job = job_allocate(size, size[0]);
    if (file)
        case_read(file, arguments[0], job);
    struct outcome outcome = solve(job, size, false);
    announce(&outcome, "Elapsed time", outcome.median, stdout);
    job_destroy(job);
    return outcome.right;
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "attention",
        .about = "R = softmax(Q K' / sqrt(dk)) V in doubles, on MPI's ranks.",
        .dimensions = "m n dk dv",
        .largest = INT32_MAX,
        .small = "1x1x1x1,2x3x2x2,5x1x9x3,35x79x19x21,1x211x33x1,3x5x1x131,"
                 "67x7x2x9",
        .large = "4099x4093x67x131,3x16777259x128x1,16777259x3x128x1,"
                 "16777259x3x1x128",
        .rungs = rungs,
        .bytes = job_bytes,
        .create = create,
        .poison = job_poison,
        .check = job_check,
        .work = job_work,
        .destroy = job_destroy,
        .course_usage = "CASE.bin",
        .course = course,
        .declines = declines,
        // the program's own options
        .extras =
            {
                {"generate", "write a case of this size to CASE.bin",
                 &size_to_generate, NULL},
                {"scores", "usual or huge: the scores of generated input",
                 &kind_of_scores, "usual,huge"},
                {"phase", "time all, or only distribute, compute or gather",
                 &timed_phase, "all,distribute,compute,gather"},
                VECTORS_OPTION,
            },
    };
    return harness_main(&problem, argc, argv);
}
