// Tangled from the chapter harness; edit that.
// The command line.
#pragma once
#include "harness/harness.h"

extern struct options {
    const struct problem *problem;
    const char *rungs; // names separated by commas, or "all"
    const char *label; // for solve to record: "" or "name=value"
    const char *sizes; // NULL if none was given
    unsigned devices;  // bit d is set if device d may be used
    int repeat;        // 0 lets the harness decide
    uint64_t seed;
    bool help, list, csv, small, large, timed, sweep, warm, may_skip;
    bool counting, named; // named: the user gave --rung
    const char *profile;  // under --profile, the names of its columns
    bool one_answer;      // and no table is wanted
    int grid_limits[3];
    int count; // of the plain arguments
    char **arguments;
    bool pinned;
} options;

void parse_options(const struct problem *, int argc, char **argv);
void print_help(void);
bool chosen(const struct rung *);
const int *values_to_try(const struct knob *); // these lists end at a zero
const int *threads_to_try(const struct rung *);
int value_here(int value); // works out EACH_MULTIPROCESSOR
int dimension_count(void);
// Reads the next size of a list, and returns false at its end. A last
// dimension that was left out is zero.
bool next_size(const char **list, size_t *size);
const char *size_text(const size_t *size);
// For a program's own arguments. Anything else ends the program.
uint64_t whole_number(const char *text, const char *what, uint64_t least,
                      uint64_t most);
void set_knob(const char *name, const char *values); // as --set does
void check_knobs(void);                              // after set_knob
bool knob_is_set(const char *name);
