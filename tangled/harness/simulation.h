// Tangled from the chapter harness; edit that.
// What the harness and the simulator know of each other.
#pragma once
#include "basics/base.h"
#include "basics/random.h"

enum counter {
    LAUNCH_COUNT,
    LOAD_REQUESTS,
    LOAD_SECTORS,
    STORE_REQUESTS,
    STORE_SECTORS,
    SHARED_LOAD_PASSES,
    SHARED_STORE_PASSES,
    ATOMIC_REQUESTS,
    ATOMICS,
    LONGEST_WARP_REQUESTS,
    SHUFFLE_COUNT,
    CHAIN_OF_LAUNCHES,
    CHAIN_OF_BYTES,
    COUNTERS
};
enum { MOST_KERNELS = 16 };

struct kernel_counts {
    char name[64];
    uint64_t counts[COUNTERS];
};

C_LINKAGE bool simulated(void);
// A grid limit of zero leaves that dimension's as it is.
C_LINKAGE void simulator_configure(uint64_t seed, bool count,
                                   const int *limits);
// Returns how many kernels have run since the last call.
C_LINKAGE int simulator_take_counts(struct kernel_counts *);
// Turns profiling on, and returns the names of a profile's columns.
C_LINKAGE const char *simulator_profile(void);
// The rows of the kernels that have run since the last call. Free them.
C_LINKAGE char *simulator_take_profiles(bool print);
C_LINKAGE void simulator_choose_card(const char *name);
// Why the simulated card cannot run a rung that needs this library, or NULL.
C_LINKAGE const char *simulator_obstacle(const char *library);
