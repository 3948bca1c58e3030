// Tangled from the chapter harness; edit that.
#include "harness/arrays.h"
#include "harness/options.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

static long double number_at(const struct job_array *a, size_t e)
{
    const void *x = *a->host;
#define AS(type) (long double)((const type *)x)[e]
    if (a->type == OF_FLOAT || a->type == OF_DOUBLE)
        return a->type == OF_FLOAT ? AS(float) : AS(double);
    bool sign = a->type == OF_SIGNED;
    switch (a->each) {
    case 1: return sign ? AS(int8_t) : AS(uint8_t);
    case 2: return sign ? AS(int16_t) : AS(uint16_t);
    case 4: return sign ? AS(int32_t) : AS(uint32_t);
    default: return sign ? AS(int64_t) : AS(uint64_t);
    }
}

static void explain(struct verdict *v, const struct job_array *got,
                    const struct job_array *due, size_t e, size_t wrong)
{
    char place[MOST_AXES * 24] = "", values[80] = "wrong";
    size_t step = (size_t)bytes_in_array(got) / got->each;
    for (int axis = 0, used = 0; axis < got->axes; axis++) {
        size_t length = (size_t)got->shape[axis];
        step /= length;
        used += sprintf(place + used, "[%zu]", e / step % length);
    }
    int digits = got->type == OF_FLOAT ? 9 : got->type == OF_DOUBLE ? 17 : 20;
    if (got->type != OF_BYTES && due->type != OF_BYTES)
        snprintf(values, sizeof values, "%.*Lg, not %.*Lg", digits,
                 number_at(got, e), digits, number_at(due, e));
    v->right = false;
    snprintf(v->why, sizeof v->why, "%.16s%.40s is %.60s (%zu wrong)",
             got->name, place, values, wrong);
}

static void compare(struct verdict *v, const struct job *job,
                    const struct job_array *got, const struct job_array *due)
{
    double (*bound)(const struct job *, size_t) = options.problem->bound;
    bool numbers = got->type != OF_BYTES && due->type != OF_BYTES;
    size_t each = got->each, count = (size_t)bytes_in_array(got) / each;
    size_t wrong = 0, first = SIZE_MAX;
    double worst = 0;
    if (!numbers && each != due->each)
        die(WRONG, "job.def: %s and %s differ in type", got->name, due->name);
#pragma omp parallel for if (count > 65536) reduction(+ : wrong) \
    reduction(min : first) reduction(max : worst)
    for (size_t e = 0; e < count; e++) {
        double error =
            numbers ? (double)fabsl(number_at(got, e) - number_at(due, e))
                    : memcmp((char *)*got->host + e * each,
                             (char *)*due->host + e * each, each) != 0;
        worst = error > worst ? error : worst;
        if (!(error <= (bound ? bound(job, e) : 0)))
            wrong++, first = smaller(first, e);
    }
    v->error = bound ? fmax(v->error, worst) : v->error + (double)wrong;
    if (wrong && v->right)
        explain(v, got, due, first, wrong);
}

struct verdict compare_with_reference(const struct job *job)
{
    struct verdict v = {.right = true};
    int compared = 0;
    EACH_ARRAY (due, job)
        EACH_ARRAY (got, job)
            if (due->output && strcmp(due->output, got->name) == 0)
                compare(&v, job, got, due), compared++;
    if (!compared)
        die(WRONG, "a problem needs a check, or a REFERENCE in its job.def");
    return v;
}

struct verdict verdict_on_rung(struct job *job, const struct rung *rung)
{
    const struct problem *p = options.problem;
    if (p->layout && rung->device == GPU && !rung->downloads)
        download_outputs(job);
    return p->check ? p->check(job, rung) : compare_with_reference(job);
}

struct work work_of_rung(const struct job *job, const struct rung *rung)
{
    if (options.problem->work)
        return options.problem->work(job, rung);
    if (arrays_of(job)->work.unit)
        return arrays_of(job)->work;
    struct work work = {0, "B"};
    EACH_ARRAY (a, job)
        work.amount += a->use <= AS_OUTPUT ? bytes_in_array(a) : 0;
    return work;
}
