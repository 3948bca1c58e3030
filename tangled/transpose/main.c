// Tangled from chapters/08-transpose.nw; edit that file.
#include "harness/course.h"
#include "harness/options.h"
#include "harness/simulation.h"
#include "transpose/job.h"
#define RUNG_LIST "transpose/rungs.def"
#include "harness/table.h"

enum { LARGEST = 1 << 20 };

static bool course(int count, char **arguments)
{
    size_t size[DIMENSIONS] = {simulated() ? 67 : 1024};
    if (count > 2)
        die(BAD_INPUT, "expected the arguments [N [TIMES]]; try --help");
    if (count > 0)
        size[0] = whole_number(arguments[0], "N", 1, LARGEST);
    if (count > 1)
        options.repeat = (int)whole_number(arguments[1], "TIMES", 1, 1000000);
    else if (!options.repeat)
        options.repeat = 100;
    require_room(size);
    struct job *job = job_create(size, options.seed);
    struct outcome o = solve(job, size, true);
    announce(&o, "Average conjugate transpose time", o.mean, stdout);
    job_destroy(job);
    return o.right;
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "transpose",
        .about = "out[i][j] = conj(in[j][i]), for N by N complex floats.",
        .dimensions = "N",
        .largest = LARGEST,
        .small = "1,2,3,31,32,33,62,68",
        .large = "4095,4096,46349",
        .rungs = rungs,
        .bytes = job_bytes,
        .create = job_create,
        .poison = job_poison,
        .check = job_check,
        .work = job_work,
        .destroy = job_destroy,
        .course_usage = "[N [TIMES]]",
        .course = course,
    };
    return harness_main(&problem, argc, argv);
}
