// Tangled from the chapter sort; edit that.
#include "harness/options.h"
#include "sort/job.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *kind_of_keys, *size_of_values;

static bool keys_are(const char *kind)
{
    return strcmp(kind_of_keys, kind) == 0;
}

static size_t chosen_value_bytes(void)
{
    return *size_of_values - '0';
}

static pp_key chosen_type(void)
{
    return keys_are("float")    ? PP_FLOAT
           : keys_are("signed") ? PP_SIGNED
                                : PP_UNSIGNED;
}

enum kind { PLAIN_KEYS, UNSIGNED_KEYS, ANYTHING };
#define RUNG_LIST "sort/rungs.def"
#include "harness/table.h"

static void generate(struct job *job, uint64_t seed)
{
    uint64_t from = scramble(seed), step = UINT32_MAX / job->n;
    bool sorted = keys_are("sorted");
    int different = keys_are("equal") ? 1 : keys_are("few") ? 16 : 0;
#pragma omp parallel for
    for (size_t i = 0; i < job->n; i++) {
        uint64_t bits = random_at(from, i);
        uint32_t key = sorted      ? i * step + bits % step
                       : different ? random_at(~from, bits % different)
                                   : bits;
        job->keys[i] = job->type == PP_FLOAT ? (key & ~(1U << 23)) | 1 : key;
        for (size_t w = 0; w < job->words; w++)
            job->values[i * job->words + w] = w ? ~i : i;
    }
}

static int compare_keys(pp_key type, uint32_t a, uint32_t b)
{
    union {
        uint32_t bits;
        int32_t whole;
        float real;
    } x = {a}, y = {b};
    if (type == PP_FLOAT)
        return (x.real > y.real) - (x.real < y.real);
    if (type == PP_SIGNED)
        return (x.whole > y.whole) - (x.whole < y.whole);
    return (a > b) - (a < b);
}

// What is wrong at place i of the output, or NULL.
static const char *fault_at(const struct job *job, size_t i)
{
    const uint32_t *key = job->sorted + i, *value = job->moved + i * job->words;
    int step = i ? compare_keys(job->type, *key, key[-1]) : 1;
    if (step < 0)
        return "is below the one before it";
    if (job->words && (*value >= job->n || job->keys[*value] != *key ||
                       (job->words == 2 && value[1] != ~*value)))
        return "has lost its value";
    if (job->words && step == 0 && *value <= *(value - job->words))
        return "has overtaken an equal one";
    return NULL;
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    size_t first = SIZE_MAX;
    uint64_t hashes = 0;
#pragma omp parallel for reduction(min : first) reduction(+ : hashes)
    for (size_t i = 0; i < job->n; i++) {
        hashes += random_at(0, job->sorted[i]) - random_at(0, job->keys[i]);
        first = i < first && fault_at(job, i) ? i : first;
    }
    struct verdict v = {.right = first == SIZE_MAX && hashes == 0};
    if (hashes)
        snprintf(v.why, sizeof v.why, "keys have been lost or changed");
    else if (!v.right)
        snprintf(v.why, sizeof v.why, "sorted[%zu] = 0x%08x %s", first,
                 job->sorted[first], fault_at(job, first));
    v.error = !v.right, (void)rung;
    return v;
}

static int ascending(const void *a, const void *b)
{
    return compare_keys(PP_UNSIGNED, *(const uint32_t *)a,
                        *(const uint32_t *)b);
}

void cpu_qsort(struct job *job)
{
    qsort(memcpy(job->sorted, job->keys, 4 * job->n), job->n, 4, ascending);
}

void cpu_radix(struct job *job)
{
    const uint32_t *in = job->keys;
    size_t n = job->n;
    for (int shift = 0; shift < 32; shift += 8) {
        uint32_t *out = shift % 16 ? job->sorted : job->spare;
        // one pass on one core
        size_t next[256] = {0};
        for (size_t i = 0; i < n; i++)
            next[in[i] >> shift & 255]++;
        for (size_t digit = 0, start = 0; digit < 256; digit++) {
            size_t count = next[digit];
            next[digit] = start, start += count;
        }
        for (size_t i = 0; i < n; i++)
            out[next[in[i] >> shift & 255]++] = in[i];
        in = out;
    }
}

static const char *declines(const struct rung *rung, const size_t *size)
{
    if (rung->kind != ANYTHING && chosen_type() != PP_UNSIGNED)
        return "it takes unsigned keys";
    if (rung->kind == PLAIN_KEYS && chosen_value_bytes())
        return "it takes no values";
    bool slow = rung->run == cpu_qsort && size[0] > 1 << 28;
    return slow ? "it would take minutes" : NULL;
}

static void defaults(void)
{
    if (!kind_of_keys)
        kind_of_keys = options.small ? "uniform,few,float" : "uniform";
    if (!size_of_values)
        size_of_values = options.small || options.large ? "0,8" : "0";
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "sort",
        .about = "Sorts N keys of 32 bits, and any values that go with them.",
        .dimensions = "N",
        .largest = UINT32_MAX,
        .usual = {"16777216", "268435456"},
        .small = "1,1031,24593",
        .large = "100000007,2147483659",
        .rungs = rungs,
        .layout = job_layout,
        .generate = generate,
        .check = check,
        .declines = declines,
        .defaults = defaults,
        .extras = {{"keys", "uniform, sorted, equal, few, signed or float",
                    &kind_of_keys, "uniform,sorted,equal,few,signed,float"},
                   {"values", "the bytes in each key's value: 0, 4 or 8",
                    &size_of_values, "0,4,8"}},
    };
    return harness_main(&problem, argc, argv);
}
