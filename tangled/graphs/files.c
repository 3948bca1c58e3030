// Tangled from the chapter graphs; edit that.
#include "graphs/job.h"
#include "harness/course.h"
#include "harness/options.h"
#include "readers/market.h"
#include "readers/output.h"
#include <stdlib.h>

struct listing {
    const struct market_entry *entries;
    bool dense;
};

static bool listed_pair(const void *context, size_t e, int32_t ends[2])
{
    const struct listing *l = context;
    ends[0] = l->entries[e].row, ends[1] = l->entries[e].column;
    return !l->dense || l->entries[e].value != 0;
}

static void write_tree(const char *path, const struct job *job)
{
    size_t n = job->graph.rows;
    double *both = allocate(2 * n, sizeof *both);
    for (size_t v = 0; v < n; v++) {
        both[v] = job->depth[v];
        both[n + v] = job->parent[v] < 0 ? -1 : job->parent[v] + 1;
    }
    market_write(path, both, n, 2, true);
    free(both);
}

bool search_file(int count, char **arguments)
{
    static struct market_file file;
    if (count != 3)
        die(BAD_INPUT, "expected MATRIX SOURCE OUTPUT, or --size; try --help");
    market_open(&file, arguments[0]);
    if (file.rows != file.columns)
        die(BAD_INPUT, "%s is %zu by %zu, and a graph's matrix is square",
            arguments[0], file.rows, file.columns);
    int32_t source = whole_number(arguments[1], "SOURCE", 1, file.rows) - 1;
    check_output(arguments[2]);
    size_t size[DIMENSIONS] = {2 * file.most + 3 * file.rows};
    require_room(size);

    struct market_entry *entries = allocate(file.most, sizeof *entries);
    struct listing listing = {entries, file.format == MARKET_ARRAY};
    size_t pairs = market_read(&file, entries);
    struct job *job =
        new_job(pattern_of_pairs(file.rows, pairs, listed_pair, &listing));
    free(entries);
    set_source(job, source);
    size[0] = job->graph.entries;
    struct outcome outcome = solve(job, size, false);
    if (!outcome.right)
        die(WRONG, "%s", outcome.why);
    write_tree(arguments[2], job);
    destroy_job(job);
    return true;
}
