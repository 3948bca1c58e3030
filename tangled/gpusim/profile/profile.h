// Tangled from the chapter sim-profile; edit that.
// Where a kernel's time would go.
#pragma once
#include "gpusim/memory/request.h"
#include <stdio.h>

enum pipe {
    ISSUE,
    INTEGERS,
    FLOATS,
    DOUBLES,
    SPECIALS,
    TENSORS,
    L1_PIPE,
    PIPES
};

enum entry { // the first PIPES entries are cycles of the pipes
    WARPS_RUN = PIPES,
    LANES_RUN,
    FLOPS,
    STALLED, // cycles for which a warp stood here, waiting for an operand
    // Each of these is a pair, for loads and for stores.
    REQUESTS,
    SECTORS = REQUESTS + 2,
    FEWEST_SECTORS = SECTORS + 2,
    WAVEFRONTS = FEWEST_SECTORS + 2,
    FEWEST_WAVEFRONTS = WAVEFRONTS + 2,
    L2_LINES = FEWEST_WAVEFRONTS + 2,
    L2_SECTORS = L2_LINES + 2,
    MEMORY_LINES = L2_SECTORS + 2,
    MEMORY_SECTORS = MEMORY_LINES + 2,
    ATOMIC_WARPS = MEMORY_SECTORS + 2,
    ATOMIC_LANES,
    COLLISIONS,   // lanes that wanted the same word as an earlier lane
    ATOMIC_TURNS, // that L2 takes
    SHARED_ATOMIC_CYCLES,
    LOCAL_REQUESTS,
    ENTRIES
};

struct tally {
    double of[ENTRIES];
};

enum limit { // the first PIPES limits are the pipes
    MEMORY = PIPES,
    L2,
    BY_ATOMICS,
    LATENCY,
    LAUNCH,
    LIMITS
};

struct occupancy {
    int registers, threads, blocks; // the last is for one multiprocessor
    size_t shared_bytes;
    uint64_t grid;
    const char *limit;
};

struct profile {
    const struct program *program;
    struct cost *costs;    // for each instruction
    struct tally *tallies; // likewise
    double launches, longest_warp, seconds, bounds[LIMITS];
    double hottest; // the cycles of the longest queue of atomics
    double slowest; // the time of the launch whose shape follows
    struct occupancy shape;
    bool sampled, unchecked; // the latter: it has tensor or bulk instructions
};

struct cost {
    float cycles[PIPES]; // for which it occupies each
    float busy, latency; // of its warp; until its result is ready
    float flops;         // for each lane
    uint32_t *registers; // its results, and then its sources
    int results, count;
    bool branches, jumps, meets, loads, stores, awaits, merges, past_l1;
};
struct cost *costs_of(const struct program *);

enum {
    ARITHMETIC_WAIT = 4,
    DOUBLE_WAIT = 8,
    SPECIAL_WAIT = 17,
    SHUFFLE_WAIT = 24,
    SHARED_WAIT = 23,
    BARRIER_WAIT = 28,
    L1_WAIT = 40,
    L2_WAIT = 300,
    MEMORY_WAIT = 700,
};
static const double L2_LINE[] = {1.9, 4.0};
static const double L2_SECTOR[] = {1.1, 2.05};
static const double LINE_AS_BYTES[] = {95, 131};
static const double STREAM_SHARE = 0.92;
static const double ATOMIC_TURN = 2.8;
static const double QUEUE_TURN = 1.4;
static const double FLOAT_TURN = 3.5;
static const double SWAP_CYCLES = 4.5;
static const double RETRY_CYCLES = 0.35;
static const double BLOCK_START = 155;
static const double LAUNCH_SECONDS = 3e-6;

enum {
    JUMP_WAIT = 10,
    FENCE_WAIT = 2 * L2_WAIT,
    BLOCK_WAIT = 300, // from the end of a block to the start of the next
};

struct rates {
    float floats, doubles, halves; // multiply-adds of a multiprocessor's cycle
    float l1_kib;                  // with the shared memory
    float l2_share;                // that one set of data can fill
};
const struct rates *rates(void);
double memory_rate(void); // bytes a second

struct stopwatch {              // in cycles
    double floor, busy, latest; // the last: the latest start since the floor
    double stored[2], copied;   // the first is for shared memory or not
    double start;               // of the present instruction
    uint32_t now;               // its number
    unsigned barriers;
    bool at_barrier;
    double ready[]; // for each register
};

struct worker {
    struct tally *tallies;
    double paths, longest_path, hottest; // paths are the blocks' times
    uint64_t fills;
    struct worker *next;
};

extern struct totals {
    const struct cost *costs;
    struct occupancy shape;
    uint64_t resident, l1_lines, l2_lines; // the first is blocks, on each
    double mean_path, longest_path, hottest;
    struct worker *workers;
    uint64_t number; // of the launch
} running;

// The simulator calls these, in this order.
void begin_profile(struct profile *, const struct launch *, struct occupancy);
void profile_block(struct block *);
void profile_step(AT_WARP, lanes);
void profile_request(struct warp *, const struct request *, lanes global,
                     lanes shared);
void profile_retirement(struct block *);
void end_profile(struct profile *, const struct launch *);

enum level { IN_L1, IN_L2, IN_MEMORY, LEVELS };
enum { LINE_BYTES = 128 };
// Each takes a line's address over 128, and a bit for each of its sectors.
unsigned missing_from_l1(const struct block *, uint64_t line, unsigned sectors);
// A store gives a bit for each word as well.
enum level visit_l2(struct worker *, struct tally *, uint64_t line,
                    unsigned read, uint32_t words_written);
void queue_atomics(struct worker *, uint64_t line, double cycles);
unsigned sectors_of(uint32_t words); // in which any of them lies
void empty_caches(void);

void add_tally(struct tally *to, const struct tally *from, double times);
void bound_by_rates(double *seconds, const struct tally *, uint64_t blocks);
double estimate(double *bounds, const struct tally *, const struct totals *);
enum limit binding(const double *bounds);
extern const char *const limit_names[LIMITS];

struct source_line {
    site site;
    struct tally tally;
    double blame;
};
// In the order of the source. Returns how many there are.
size_t lines_of(const struct profile *, struct source_line **,
                struct tally *all);
void print_profile(const struct profile *);
extern const char profile_columns[];
void write_profile(FILE *, const struct profile *);
void clear_profile(struct profile *);
