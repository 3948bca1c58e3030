// Tangled from the chapter harness; edit that.
#include "harness/course.h"
#include "harness/arrays.h"
#include "harness/ladder.h"
#include "harness/options.h"
#include "harness/team.h"
#include <stdlib.h>

static bool answers(const struct rung *rung)
{
    return will_run(rung) && rung->role != DEMO && !rung->no_output;
}

static const struct rung *best_rung(const size_t *size, const struct rung *end)
{
    const struct rung *best = NULL;
    for (const struct rung *r = options.problem->rungs; r->name && r != end;
         r++)
        if (answers(r) && !declined(r, size) && (!best || r->role <= BEYOND))
            best = r;
    if (!best)
        die(BAD_INPUT, "none of the chosen rungs gives an answer at this size");
    return best;
}

static struct outcome outcome_of(const struct table *table)
{
    struct outcome o = {.right = true};
    for (size_t i = 0; i < table->count && o.right; i++) {
        const struct trial *t = &table->rows[i];
        if (!answers(t->rung) || (t->verdict.excused && o.rung))
            continue;
        o.right = t->verdict.right || t->verdict.excused;
        snprintf(o.why, sizeof o.why, "%s: %s", t->rung->name, t->verdict.why);
        bool better = o.verdict.excused || t->seconds <= o.median;
        if (!o.rung || (better && t->rung->role <= BEYOND)) {
            o.rung = t->rung, o.verdict = t->verdict;
            o.median = t->seconds, o.mean = t->mean;
        }
    }
    return o;
}

struct outcome solve(struct job *job, const size_t *size, bool whole_ladder)
{
    const struct rung *best = best_rung(size, NULL);
    struct table table = {.size = size, .label = options.label};
    options.one_answer = !whole_ladder && !options.csv;
    for (const struct rung *r = options.problem->rungs; r->name; r++)
        if (whole_ladder ? will_run(r) : options.named ? answers(r) : r == best)
            try_rung(&table, r, job);
    while (!table.count && !whole_ladder && !options.named) // it did not fit
        try_rung(&table, best = best_rung(size, best), job);
    if (!options.one_answer)
        print_table(&table);
    else if (!options.named)
        remark("rung: %s", best->name);
    struct outcome outcome = outcome_of(&table);
    if (outcome.right && !outcome.rung)
        give_up("none of the chosen rungs gives an answer here");
    free(table.rows);
    return outcome;
}

void announce(const struct outcome *o, const char *label, double seconds,
              FILE *for_faults)
{
    if (team_rank() != 0 || options.csv)
        return;
    if (!o->right)
        fprintf(for_faults, "%s\n", o->why);
    puts(o->right ? "Correct!" : "Wrong!");
    if (o->right && seconds > 0)
        printf("%s: %.2f us\n", label, 1e6 * seconds);
}

void print_time(const struct outcome *o)
{
    if (o->median > 0)
        printf("time: %.6f\n", o->median);
}

struct job *job_of_size(const size_t *size)
{
    require_room(size);
    return job_from_seed(size, options.seed);
}

void prefer_rungs(const char *names)
{
    options.rungs = options.named ? options.rungs : names;
}

void prefer_samples(int count)
{
    options.repeat = options.repeat ? options.repeat : count;
}

void take_so_many_samples(int count)
{
    options.repeat = count;
}

void label_results(const char *label)
{
    options.label = label;
}
