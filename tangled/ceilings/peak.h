// Tangled from the chapter ceilings; edit that.
// The library's multiply-adds, for a program that checks them.
#pragma once
#include "basics/base.h"
#include "basics/random.h"
#include "parperf/peak/peak.h"

C_LINKAGE double cpu_multiply_adds(enum arithmetic, size_t count, int chains);
C_LINKAGE void gpu_multiply_adds(enum arithmetic, size_t count);
// How many the last launch did. Asking resets the tally.
C_LINKAGE double gpu_multiply_adds_done(void);
