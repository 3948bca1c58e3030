// Tangled from the chapter machine; edit that.
// Probes of the GPU and of the CPU.
#pragma once
#include "harness/jobs.h"
#include <omp.h>

enum probe { CHAIN, LINGER, JUGGLE, CHASE, STREAM, RALLY, COUNTERS };
enum { LINE = 32 }; // words from one place on a trail to the next

#define JOB_LIST "machine/job.def"
struct job {
#include "harness/members.h"
    size_t tallies;
    uint32_t due, from;     // from: where a chase begins
    int laid[2];            // the bits of each device's trail; -1 for ones
    int registers, spilled; // of the last kernel that juggled
};

// With a power of two of lines, this visits them all before it repeats.
ANYWHERE uint32_t next_on_trail(uint32_t at, int bits)
{
    return (at * 1664525U + LINE * 1013904223U) & ((1U << bits) / 4 - 1);
}

C_LINKAGE void lay_gpu_trail(struct job *, int bits);
C_LINKAGE double gpu_megahertz(void);
