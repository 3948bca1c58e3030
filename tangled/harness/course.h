// Tangled from the chapter harness; edit that.
// For a program that is called as its course calls it.
#pragma once
#include "harness/harness.h"
#include <stdio.h>

struct outcome {
    bool right;
    char why[200];
    const struct rung *rung; // the fastest, of which the rest are true
    double median, mean;     // zero if it was not timed
    struct verdict verdict;
};

// With `whole_ladder`, runs every chosen rung and prints their table.
struct outcome solve(struct job *, const size_t *size, bool whole_ladder);
// Prints "Correct!" and "LABEL: T us", or the fault and "Wrong!".
void announce(const struct outcome *, const char *label, double seconds,
              FILE *for_faults);
// Prints "time: SECONDS", if there is one.
void print_time(const struct outcome *);
// Makes the job that --size would, or ends the program if it does not fit.
struct job *job_of_size(const size_t *size);

void prefer_rungs(const char *names);  // unless the user gave --rung
void prefer_samples(int count);        // unless the user gave --repeat
void take_so_many_samples(int count);  // even then
void label_results(const char *label); // "name=value", for the CSV
