// Tangled from the chapter sim-runtime; edit that.
// For a program that knows that it is being simulated.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// Makes the card small and the messages one line long. A grid limit of zero
// leaves that dimension's as it is.
void gpusim_embed(uint64_t seed, bool count, const int *grid_limits);
bool gpusim_choose_card(const char *name);
int gpusim_capability(void); // 90 for 9.0
// Gives and clears the counts of one kernel, in the order of their first
// launches, and returns its name. NULL if there are no more.
const char *gpusim_take_counts(uint64_t counts[13]);
// Call this before gpusim_embed, and the card keeps its real size. Returns the
// names of a profile's columns.
const char *gpusim_profile(void);
// Clears the profiles. With `print` it prints them first. It returns their rows
// of CSV, which the caller frees.
char *gpusim_take_profiles(bool print);
