// Tangled from the chapter harness; edit that.
// Results that the code under test cannot print for itself.
#pragma once
#include "harness/harness.h"
#include <stdio.h>

FILE *csv_file(void); // standard output, unless the rows are to be sealed
void print_sealed_rows(void);
// Call it with -1 before a rung, and with +1 after.
void clock_threads(const struct rung *, int sign);
