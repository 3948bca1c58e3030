// Tangled from the chapter harness; edit that.
// Tables for people and CSV for the book.
#pragma once
#include "harness/timing.h"

struct table {
    const size_t *size;
    const char *label;
    struct trial *rows;
    size_t count;
};

void print_table(const struct table *);
void print_rungs(void);
void print_skipped(void);
void print_profile_heading(const struct trial *);
void print_skipped_trial(const struct table *, const struct trial *);
void remark(const char *format, ...) LIKE_PRINTF(1);
