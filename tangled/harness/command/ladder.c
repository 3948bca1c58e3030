// Tangled from the chapter harness; edit that.
#include "harness/ladder.h"
#include "harness/options.h"
#include <stdlib.h>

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
        if (*why)
            remark("%s does not take %s: %s", rung->name,
                   size_text(table->size), why);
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
    time_in_turns(table.rows, table.count, job);
    print_table(&table);
    bool right = true;
    for (const struct trial *t = table.rows; t < table.rows + table.count; t++)
        right &= t->verdict.right || role_of(t) == DEMO;
    free(table.rows);
    return right;
}
