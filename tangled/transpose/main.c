// Tangled from the chapter transpose; edit that.
#include "harness/course.h"
#include "harness/options.h"
#include "harness/simulation.h"
#include "transpose/job.h"
#define RUNG_LIST "transpose/rungs.def"
#include "harness/table.h"

enum { LARGEST = 1 << 20 };

static void generate(struct job *job, uint64_t seed)
{
    size_t count = 2 * job->n * job->n;
    fill_signed(job->in, count, seed);
#pragma omp parallel for
    for (size_t e = 0; e < count; e++)
        job->in[e] *= 1e6F;
}

static void reference(struct job *job)
{
    size_t n = job->n;
#pragma omp parallel for
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            job->expected[2 * (i * n + j)] = job->in[2 * (j * n + i)];
            job->expected[2 * (i * n + j) + 1] = -job->in[2 * (j * n + i) + 1];
        }
}

static bool course(int count, char **arguments)
{
    size_t size[DIMENSIONS] = {simulated() ? 67 : 1024};
    if (count > 2)
        die(BAD_INPUT, "expected the arguments [N [TIMES]]; try --help");
    if (count > 0)
        size[0] = whole_number(arguments[0], "N", 1, LARGEST);
    if (count > 1)
        take_so_many_samples(whole_number(arguments[1], "TIMES", 1, 1000000));
    prefer_samples(100);
    struct job *job = job_of_size(size);
    struct outcome o = solve(job, size, true);
    announce(&o, "Average conjugate transpose time", o.mean, stdout);
    close_job(job);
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
        .layout = job_layout,
        .generate = generate,
        .reference = reference,
        .course_usage = "[N [TIMES]]",
        .course = course,
    };
    return harness_main(&problem, argc, argv);
}
