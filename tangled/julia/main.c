// Tangled from the chapter julia; edit that.
#include "harness/course.h"
#include "harness/options.h"
#include "harness/simulation.h"
#include "julia/escape.h"
#include "julia/job.h"
#define RUNG_LIST "julia/rungs.def"
#include "harness/table.h"

enum { LARGEST = 1 << 20 };
static const char *dim, *block, *points, *image, *times;

static int reference_time(float a, float b)
{
    volatile float aa = a * a, bb = b * b, ab;
    int step = 0;
    for (; step < LIMIT; step++) {
        ab = 2 * a * b;
        a = (aa - bb) - 0.8F, b = ab + 0.156F;
        aa = a * a, bb = b * b;
        if (aa + bb > 1000)
            break;
    }
    return step;
}

static int steps_at(const struct job *job, size_t x, size_t y)
{
    if (x >= job->d || y >= job->d)
        return 0;
    return (int)smaller(job->times[x + y * job->d] + 1, LIMIT);
}

static void reference(struct job *job)
{
    size_t d = job->d, steps = 0, survivors = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : steps, survivors)
    for (size_t y = 0; y < d; y++)
        for (size_t x = 0; x < d; x++) {
            uint8_t time = reference_time(coordinate(x, d), coordinate(y, d));
            job->times[x + y * d] = time;
            steps += steps_at(job, x, y), survivors += time == LIMIT;
        }
    job->steps = steps, job->survivors = survivors;
}

static double busy_share(const struct job *job, size_t bx, size_t by)
{
    double offered = 0;
    for (size_t y0 = 0; y0 < job->d; y0 += by)
        for (size_t x0 = 0; x0 < job->d; x0 += bx)
            for (size_t warp = 0; warp < bx * by; warp += 32) {
                int most = 0;
                for (size_t t = warp; t < smaller(warp + 32, bx * by); t++) {
                    int steps = steps_at(job, x0 + t % bx, y0 + t / bx);
                    most = steps > most ? steps : most;
                }
                offered += 32.0 * most;
            }
    return job->steps / offered;
}

static struct work work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){job->steps, "step"};
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    size_t count = job->d * job->d, wrong = 0, ones = 0;
    for (size_t e = 0; e < count; e++) {
        wrong += job->mask[e] != (job->times[e] == LIMIT);
        ones += job->mask[e] == 1;
    }
    struct verdict v = {.right = wrong == 0, .error = wrong};
    snprintf(v.why, sizeof v.why, "%zu pixels differ", wrong);
    v.notes[0] = (struct note){"survivors", ones};
    v.notes[1] = (struct note){"changed", wrong};
    if (rung->device == GPU)
        v.notes[2] =
            (struct note){"busy", busy_share(job, knob("bx"), knob("by"))};
    else if (rung->role == COURSE)
        v.notes[2] = (struct note){"origin", escape_time(0, 0, 10000)};
    return v;
}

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
    struct job *job = job_of_size(size);
    bool right = climb(job, size, "");
    if (right && !options.csv)
        printf("pixels: %.0f\niterations: %.0f\n", job->survivors, job->steps);
    if (right)
        write_files(job, points, image, times);
    close_job(job);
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
        .layout = job_layout,
        .reference = reference,
        .check = check,
        .work = work,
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
