// Tangled from the chapter simulator; edit that.
// The files that a run leaves, and the comparison with an earlier run.
#pragma once
#include "gpusim/base/settings.h"
#include <stdio.h>

struct record {
    struct finding *findings;
    size_t count;
    const char *rows; // of the profile, as CSV with no heading
};
extern const char profile_columns[];

// Refuses now what could not be read or written at the end.
void prepare_reports(struct settings *);
// Returns whether a kernel is worse than in the baseline.
bool write_reports(const struct settings *, struct record *, bool complete);

// A run of several processes gathers its record in a folder.
#define RUN_FOLDER "GPUSIM_RUN"
void leave_finding(const char *folder, const struct finding *, bool handled);
void leave_rows(const char *folder, const char *rows);
struct record gather_record(const char *folder, struct finding **unhandled);

enum { MOST_COLUMNS = 64 };
struct row {
    const char *cells[MOST_COLUMNS];
    int count;
};
struct table {
    struct row *rows; // the first is the heading
    size_t count;
};
struct table
read_table(const char *csv); // with no rows if a quote is left open
const char *cell(const struct table *, size_t row, const char *column);
void write_json(FILE *, const struct settings *, const struct record *,
                const struct table *);
void require_baseline(const char *path);
void compare_with_baseline(const struct settings *, const struct table *,
                           struct record *);
