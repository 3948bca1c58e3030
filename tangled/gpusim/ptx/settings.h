// Tangled from the chapter sim-ptx; edit that.
// The simulated card, and what the user has asked for.
#pragma once
#include "gpusim/ptx/base.h"

struct card {
    const char *name, *product;
    int capability;                       // 90 for 9.0
    int multiprocessors, threads, blocks; // the last two, for each of them
    int shared_kib, reserved_shared;      // of one; kept back for each block
    int memory_gib, l2_kib, megahertz, memory_megahertz, bus_bits;
};

enum check {
    ADDRESSES,
    ALIGNMENT,
    SHARED_RACES,
    GLOBAL_RACES,
    STREAM_RACES,
    UNINITIALISED,
    ASYNC_COPIES,
    BARRIERS,
    SHUFFLES,
    LAUNCHES,
    HANGS,
    CHECKS
};
#define CHECK_NAMES                                               \
    "addresses alignment shared-races global-races stream-races " \
    "uninitialised async-copies barriers shuffles launches hangs"

extern struct settings {
    struct card card;
    uint64_t seed;
    int workers; // the host's threads; 0 for one on each core
    bool off[CHECKS], counting, profiling;
    const char *csv; // the profile's file, or NULL
    uint64_t sample; // the most blocks of a launch to run, or 0
    int grid_limits[3];
    const char *ignored_barrier; // FILE:LINE
    const char *root;            // a folder that messages leave out of paths
} settings;

// Applies the option at words[0]. Returns the words that it took: 0 if it is
// not one of ours.
int take_option(const char *const *words);
bool choose_card(const char *name);
void refuse_other_file_as_csv(void);
const char *nvcc_path(void);
#define BUILT_WITH "[the options of gpusim follow]"
enum { BUILT_WITH_BYTES = 8192 };
