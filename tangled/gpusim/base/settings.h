// Tangled from the chapter sim-ptx; edit that.
// The simulated card, and what the user has asked for.
#pragma once
#include "gpusim/base/base.h"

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
    STACK,
    CHECKS
};
#define CHECK_NAMES                                               \
    "addresses alignment shared-races global-races stream-races " \
    "uninitialised async-copies barriers shuffles launches hangs stack"
enum { MOST_GPUS = 8 };

struct settings {
    struct card card;
    int gpus;
    uint64_t seed;
    int workers; // the host's threads; 0 for one on each core
    bool off[CHECKS], counting, profiling;
    bool embedded; // in one of the book's programs, which tests every call
    bool results_are_void; // since some launch was sampled
    bool prints_profile;
    bool estimating; // the time of a few launches, which no profile will show
    const char *csv, *json, *baseline; // files, or NULL
    int tolerance;                     // in percent
    uint64_t sample; // the most blocks of a launch to run, or 0
    int grid_limits[3];
    const char *ignored_barrier; // FILE:LINE
};
extern const struct settings default_settings;

// Applies the option at words[0]. Returns the words that it took: 0 if it is
// not one of ours.
int take_option(struct settings *, const char *const *words);
bool choose_card(struct settings *, const char *name);
const char *nvcc_path(void);
#define BUILT_WITH "[the options of gpusim follow]"
enum { BUILT_WITH_BYTES = 8192 };
