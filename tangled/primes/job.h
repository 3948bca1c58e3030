// Tangled from chapters/06-primes.nw; edit that file.
// Counting the primes up to a limit.
#pragma once
#include "harness/harness.h"

struct job {
    uint64_t limit, count, expected;
    double startup; // of the OpenACC helper
};

enum kind { SIEVE, DIVISION };

C_LINKAGE uint64_t reference_count(uint64_t limit);
C_LINKAGE void tally_divisions(int limit, struct note *two_notes);
C_LINKAGE const char *no_offload(void);
