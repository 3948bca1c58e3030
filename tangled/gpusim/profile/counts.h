// Tangled from the chapter sim-profile; edit that.
// Requests, sectors, bank wavefronts and atomics.
#pragma once
#include "gpusim/device/device.h"
#include "gpusim/engine/request.h"

enum count {
    KERNEL_LAUNCHES,
    GLOBAL_LOADS,
    SECTORS_LOADED,
    GLOBAL_STORES,
    SECTORS_STORED,
    WAVEFRONTS_LOADING,
    WAVEFRONTS_STORING,
    ATOMICS_BY_WARP,
    ATOMICS_BY_THREAD,
    LONGEST_WARP, // the requests of each block's busiest warp
    SHUFFLES_BY_WARP,
    CHAIN_LAUNCHES, // the most that must run in turn, up to this kernel's last
    CHAIN_BYTES,    // likewise, of copies
    COUNTS
};

struct observer *add_counter(struct device *);
// Gives and clears the counts of one kernel, in the order of their first
// launches, and returns its name. NULL if there are no more.
const char *take_counts(struct observer *, uint64_t counts[COUNTS]);

lanes global_lanes(const struct request *, lanes *shared);
unsigned sectors_in(const struct request *, lanes);
unsigned wavefronts_of(const struct request *, lanes); // of the shared banks
