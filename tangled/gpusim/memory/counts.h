// Tangled from the chapter sim-memory; edit that.
// Requests, sectors, bank wavefronts and atomics.
#pragma once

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

struct warp;
struct request;
void count_request(struct warp *, const struct request *);
