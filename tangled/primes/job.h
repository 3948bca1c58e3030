// Tangled from the chapter primes; edit that.
// Counting the primes up to a limit.
#pragma once
#include "harness/jobs.h"

#define JOB_LIST "primes/job.def"
struct job {
#include "harness/members.h"
    uint64_t count, expected;
    double startup; // of the OpenACC helper
};

enum kind { SIEVE, DIVISION };

void reference(struct job *);
void tally_divisions(int limit, struct note *two_notes);
const char *no_offload(void);
