// Tangled from the chapter harness; edit that.
// Which rungs run.
#pragma once
#include "harness/print.h"

// Why this rung cannot run here, or NULL. Valid until the next call.
const char *obstacle(const struct rung *);
// Is it chosen and able to run?
bool will_run(const struct rung *);
// Why it cannot take this size, or NULL.
const char *declined(const struct rung *, const size_t *size);
// Adds its trials to the table.
void try_rung(struct table *, const struct rung *, struct job *);

extern struct tally {
    int tried, wrong, skipped; // trials so far; sizes can be skipped too
} tally;
// Ends a program that cannot go on here: quietly under --may-skip, and
// otherwise with an error.
_Noreturn void give_up(const char *why);
