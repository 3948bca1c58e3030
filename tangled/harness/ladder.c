// Tangled from chapters/90-harness.nw; edit that file.
#include "harness/ladder.h"
#include "harness/gpu.h"
#include "harness/host.h"
#include "harness/options.h"
#include "harness/print.h"
#include <stdio.h>
#include <stdlib.h>

const char *obstacle(const struct rung *rung)
{
    static char reason[80];
    if (!rung->run) {
        snprintf(reason, sizeof reason, "%s %s",
                 simulated() ? "the simulator has no" : "built without",
                 rung->needs);
        return reason;
    }
    if (simulator_obstacle(rung->needs))
        return simulator_obstacle(rung->needs);
    if (rung->obstacle)
        return rung->obstacle();
    return rung->device == GPU ? gpu_obstacle() : NULL;
}

bool will_run(const struct rung *rung)
{
    return chosen(rung) && !obstacle(rung);
}

const char *declined(const struct rung *rung, const size_t *size)
{
    const struct problem *p = options.problem;
    return p->declines ? p->declines(rung, size) : NULL;
}

bool only_checking(void)
{
    return !options.timed && !(options.profile && !options.small);
}

size_t cache_bytes(enum device device)
{
    return device == GPU ? gpu_cache_bytes() : host_cache_bytes();
}

bool device_in_use(enum device device)
{
    for (const struct rung *r = options.problem->rungs; r->name; r++)
        if (r->device == device && will_run(r))
            return true;
    return false;
}

struct tally tally;

static void add_row(struct table *table, const struct trial *t)
{
    struct trial *last = table->count ? &table->rows[table->count - 1] : NULL;
    tally.tried++, tally.wrong += !t->verdict.right && role_of(t) != DEMO;
    if (!options.sweep && last && last->rung == t->rung && last->samples &&
        t->samples) {
        if (t->seconds < last->seconds)
            *last = *t;
        return;
    }
    struct trial *rows = realloc(table->rows, (table->count + 1) * sizeof *t);
    if (!rows)
        die(BAD_INPUT, "no memory for the table");
    rows[table->count++] = *t;
    table->rows = rows;
}

void try_rung(struct table *table, const struct rung *rung, struct job *job)
{
    const char *why = declined(rung, table->size);
    if (why) {
        remark("%s does not take %s: %s", rung->name, size_text(table->size),
               why);
        return;
    }
    const int *first = values_to_try(&rung->knobs[0]);
    const int *second = values_to_try(&rung->knobs[1]);
    const int *threads = threads_to_try(rung);
    for (int i = 0; i == 0 || first[i]; i++)
        for (int j = 0; j == 0 || second[j]; j++)
            for (int k = 0; threads[k]; k++) {
                struct trial t = {.rung = rung, .threads = threads[k]};
                t.knobs[0] = value_here(first[i]);
                t.knobs[1] = value_here(second[j]);
                run_trial(&t, job);
                if (*t.skipped)
                    print_skipped_trial(table, &t), tally.skipped++;
                else
                    add_row(table, &t);
            }
}

bool climb(struct job *job, const size_t *size, const char *label)
{
    struct table table = {.size = size, .label = label};
    for (const struct rung *r = options.problem->rungs; r->name; r++)
        if (will_run(r))
            try_rung(&table, r, job);
    if (!table.count && !tally.skipped && options.sizes && !options.may_skip)
        die(BAD_INPUT, "none of the chosen rungs takes this size");
    print_table(&table);
    bool right = true;
    for (const struct trial *t = table.rows; t < table.rows + table.count; t++)
        right &= t->verdict.right || role_of(t) == DEMO;
    free(table.rows);
    return right;
}
