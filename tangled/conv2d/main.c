// Tangled from the chapter conv2d; edit that.
#include "conv2d/job.h"
#include <stdlib.h>
#include <string.h>
#define RUNG_LIST "conv2d/rungs.def"
#include "harness/table.h"

static void reference_row(const struct job *job, long i)
{
    long w = job->w, k = job->k, p = k / 2;
    int64_t *sums = memset(allocate(w, 8), 0, w * 8);
    for (long y = i > p ? i - p : 0; y <= i + p && y < w; y++)
        for (long shift = -p; shift <= p; shift++) {
            int64_t weight = job->filter[(y - i + p) * k + shift + p];
            long end = shift > 0 ? w - shift : w;
            for (long j = shift < 0 ? -shift : 0; j < end; j++)
                sums[j] += weight * job->m[y * w + j + shift];
        }
    for (long j = 0; j < w; j++)
        job->expected[i * w + j] = (int32_t)sums[j];
    free(sums);
}

static void reference(struct job *job)
{
#pragma omp parallel for
    for (size_t i = 0; i < job->w; i++)
        reference_row(job, i);
}

int64_t entry_limit(const struct job *job)
{
    int64_t sum = 0;
    for (size_t e = 0; e < job->k * job->k && sum <= INT32_MAX; e++)
        sum += llabs(job->filter[e]);
    return sum ? INT32_MAX / sum : -(int64_t)INT32_MIN;
}

static void fill(int32_t *x, size_t count, int64_t limit, uint64_t seed)
{
#pragma omp parallel for if (count > 65536)
    for (size_t e = 0; e < count; e++)
        x[e] = (int64_t)(random_bits(seed, e) % (2 * limit + 1)) - limit;
}

static void generate(struct job *job, uint64_t seed)
{
    fill(job->filter, job->k * job->k, job->k < 1000 ? 254 : 1, 2 * seed);
    fill(job->m, job->w * job->w, entry_limit(job), 2 * seed + 1);
}

static void poison(struct job *job, const struct rung *rung)
{
    size_t side = job->w + job->k - 1;
    if (rung->role == COURSE)
        memset(job->padded, 1, side * side * 4);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "conv2d",
        .about = "Convolves a w by w matrix of integers with a k by k filter.",
        .dimensions = "w k",
        .largest = LARGEST,
        .small = "1x1,1x9,2x3,5x11,35x5,37x9,48x3,48x7,52x9,48x11,67x1,132x3,"
                 "272x3",
        .large = "4099x9,4096x13,46349x3",
        .rungs = rungs,
        .layout = job_layout,
        .generate = generate,
        .reference = reference,
        .poison = poison,
        .course_usage = "MATRIX FILTER [ANSWER]",
        .course = solve_files,
        .extras = {{"out", "with files: write the result here", &result_path,
                    NULL}},
    };
    return harness_main(&problem, argc, argv);
}
