// Tangled from chapters/04-julia.nw; edit that file.
#include "harness/course.h"
#include "harness/options.h"
#include "harness/simulation.h"
#include "julia/job.h"
#define RUNG_LIST "julia/rungs.def"
#include "harness/table.h"

enum { LARGEST = 1 << 20 };
static const char *dim, *block, *points, *image, *times;

static bool course(int count, char **arguments)
{
    size_t size[DIMENSIONS] = {simulated() ? 64 : 1000};
    if (count != (block != NULL))
        die(BAD_INPUT, "expected --dim D or --block BX BY; try --help");
    if (dim)
        size[0] = whole_number(dim, "--dim", 2, LARGEST);
    if (block) {
        uint64_t bx = whole_number(block, "BX", 1, 1024);
        whole_number(arguments[0], "BY, with this BX,", 1, 1024 / bx);
        set_knob("bx", block), set_knob("by", arguments[0]);
    }
    require_room(size);
    struct job *job = job_create(size, options.seed);
    bool right = climb(job, size, "");
    if (right && !options.csv)
        printf("pixels: %.0f\niterations: %.0f\n", job->survivors, job->steps);
    if (right)
        write_files(job, points, image, times);
    job_destroy(job);
    return right;
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "julia",
        .about = "The points of a D by D image that survive z = z^2 + c.",
        .dimensions = "D",
        .largest = LARGEST,
        .small = "2,3,17,64",
        .large = "8191,46349",
        .rungs = rungs,
        .bytes = job_bytes,
        .create = job_create,
        .poison = job_poison,
        .check = job_check,
        .work = job_work,
        .destroy = job_destroy,
        .course_usage = "[--dim D] [--block BX BY] [--out FILE] [--pgm FILE]",
        .course = course,
        .extras = {{"dim", "the image's side (default 1000)", &dim, NULL},
                   {"block", "and a second value: BX BY", &block, NULL},
                   {"out", "write the survivors' x and y here", &points, NULL},
                   {"pgm", "write the mask here, as an image", &image, NULL},
                   {"times", "write the escape times here", &times, NULL}},
    };
    return harness_main(&problem, argc, argv);
}
