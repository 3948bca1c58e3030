// Tangled from the chapter simulator; edit that.
#include "gpusim/reports/reports.h"
#include <errno.h>
#include <math.h>

static const char *const costs[] = {
    "estimated_seconds", "warp_instructions",  "load_sectors",
    "store_sectors",     "shared_load_passes", "shared_store_passes",
    "atomics",           "memory_bytes"};

static bool is_number(const char *word)
{
    char *end;
    double value = word ? strtod(word, &end) : -1;
    return word && *word && !*end && value >= 0 && isfinite(value);
}

static bool is_whole_kernel(const struct table *t, size_t row)
{
    const char *line = cell(t, row, "line");
    return !line || !*line;
}

static struct table read_baseline(const char *path)
{
    size_t bytes = 0;
    const char *csv = read_whole(path, &bytes);
    if (!csv)
        stop(BAD_USAGE, "gpusim: %s: %s", path, strerror(errno));
    struct table t = read_table(csv + (begins(csv, "\xef\xbb\xbf") ? 3 : 0));
    if (strlen(csv) < bytes || t.count < 2 || !cell(&t, 0, "kernel") ||
        !cell(&t, 0, "line"))
        stop(BAD_USAGE,
             "gpusim: %s is no baseline: it must be a profile of some kernel, "
             "as --csv writes it, in UTF-8 and with commas",
             path);
    for (size_t row = 1; row < t.count; row++)
        for (size_t i = 0; is_whole_kernel(&t, row) && i <= COUNT_OF(costs);
             i++) {
            const char *column = i ? costs[i - 1] : "launches";
            if (!cell(&t, row, "kernel") || !is_number(cell(&t, row, column)))
                stop(BAD_USAGE, "gpusim: %s: row %zu has no number for %s",
                     path, row + 1, column);
        }
    return t;
}

void require_baseline(const char *path)
{
    free(read_baseline(path).rows);
}

// NaN if the kernel was never launched.
static double per_launch(const struct table *t, const char *kernel,
                         const char *cost)
{
    double sum = 0, launches = 0;
    for (size_t row = 1; row < t->count; row++)
        if (is_whole_kernel(t, row) && same(cell(t, row, "kernel"), kernel)) {
            double times = strtod(cell(t, row, "launches"), NULL);
            sum += strtod(cell(t, row, cost), NULL) *
                   (cost == costs[0] ? times : 1); // that one is a mean
            launches += times;
        }
    return launches > 0 ? sum / launches : NAN;
}

static void object(struct record *r, char *why)
{
    say("%s", why);
    APPEND(r->findings, r->count) = (struct finding){WORSE, why};
}

void compare_with_baseline(const struct settings *s, const struct table *now,
                           struct record *r)
{
    struct table saved = read_baseline(s->baseline);
    void *seen = NULL;
    bool compared = false;
    for (size_t row = 1; row < now->count; row++) {
        const char *kernel = cell(now, row, "kernel");
        if (look_up(&seen, kernel))
            continue;
        *entry(&seen, kernel) = &seen;
        bool known = !isnan(per_launch(&saved, kernel, costs[0]));
        if (!known)
            say("gpusim: note: kernel %s is not in the baseline", kernel);
        for (size_t i = 0; known && i < COUNT_OF(costs); i++) {
            double was = per_launch(&saved, kernel, costs[i]),
                   is = per_launch(now, kernel, costs[i]);
            if (is > was * (1 + 0.01 * s->tolerance))
                object(r, text("gpusim: kernel %s: %s is %.4g a launch, and "
                               "%.4g in the baseline",
                               kernel, costs[i], is, was));
        }
        compared |= known;
    }
    if (!compared)
        object(r, text("gpusim: no kernel of the baseline %s has run",
                       s->baseline));
    free(saved.rows);
}
