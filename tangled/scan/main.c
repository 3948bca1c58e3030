// Tangled from the chapter scan; edit that.
#include "harness/library.h"
#include "harness/options.h"
#include "scan/job.h"
#include <string.h>

static const char *operation;

static bool selecting(void)
{
    return strcmp(operation, "select") == 0;
}

enum kind { EITHER, SUMS, SELECTS };
#define RUNG_LIST "scan/rungs.def"
#include "harness/table.h"

void cpu_serial(struct job *job)
{
    // scan on one core
    uint32_t sum = 0;
    for (size_t i = 0; i < job->n; i++)
        job->y[i] = sum += job->x[i];
}

void cpu_threads(struct job *job)
{
    require_success(pp_scan_cpu(false, job->n, job->x, job->y));
}

static void reference(struct job *job)
{
    uint64_t sum = 0, count = 0;
    for (size_t i = 0; i < job->n; i++) {
        sum += job->x[i];
        job->expected[count] = job->selects ? job->x[i] : (uint32_t)sum;
        count += !job->selects || job->x[i] <= HIGHEST_KEPT;
    }
    memset(job->expected + count, 0x7e, 4 * (job->n - count));
    if (job->selects)
        *job->expected_count = count;
}

static const char *declines(const struct rung *rung, const size_t *size)
{
    if (rung->kind == (selecting() ? SUMS : SELECTS))
        return selecting() ? "it only sums" : "it only selects";
    bool fits = rung->kind != SELECTS || size[0] <= UINT32_MAX;
    return fits ? NULL : "its places have 32 bits";
}

static void defaults(void)
{
    if (!operation)
        operation = options.small || options.large ? "sum,select" : "sum";
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "scan",
        .about = "The prefix sums of N integers, or the half that are small.",
        .dimensions = "N",
        .largest = (size_t)1 << 36,
        .usual = {"67108864", "268435456"},
        .small = "1,33,1031,16384,49157",
        .large = "100000007,2147483659",
        .rungs = rungs,
        .layout = job_layout,
        .reference = reference,
        .declines = declines,
        .defaults = defaults,
        .extras = {{"operation", "sum (the default) or select", &operation,
                    "sum,select"}},
    };
    return harness_main(&problem, argc, argv);
}
