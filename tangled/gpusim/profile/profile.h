// Tangled from the chapter sim-profile; edit that.
// Where a kernel's time would go.
#pragma once
#include "gpusim/device/kernel.h"
#include "gpusim/profile/counts.h"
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
    struct spills spills;
    uint64_t grid;
    const char *limit;
};

struct profile {
    const struct program *program;
    const struct card *card;
    struct cost *costs;    // for each instruction
    struct tally *tallies; // likewise
    double launches, longest_warp, seconds, bounds[LIMITS];
    double hottest; // the cycles of the longest queue of atomics
    double slowest; // the time of the launch whose shape follows
    struct occupancy shape;
    bool sampled;
};

struct cost {
    float cycles[PIPES]; // for which it occupies each
    float busy, latency; // of its warp; until its result is ready
    float flops;         // for each lane
    uint32_t *registers; // its results, and then its sources
    int results, count;
    bool branches, jumps, meets, loads, stores, merges, past_l1;
    bool polls, in_background; // an mbarrier; it is a product of a warpgroup
};
struct cost *costs_of(const struct program *, const struct card *);

enum {
    ARITHMETIC_WAIT = 4,
    DOUBLE_WAIT = 8,
    SPECIAL_WAIT = 17,
    SHUFFLE_WAIT = 24,
    SHARED_WAIT = 23,
    BARRIER_WAIT = 28,
    L1_WAIT = 38,
    L2_WAIT = 302,
    MEMORY_WAIT = 701,
};
static const double L2_LINE[] = {1.93, 3.98};
static const double L2_SECTOR[] = {1.08, 2.05};
static const double LINE_AS_BYTES[] = {93.1, 129};
static const double STREAM_SHARE = 0.906;
static const double ATOMIC_TURN = 2.91;
static const double QUEUE_TURN = 1.45;
static const double FLOAT_TURN = 3.47;
static const double SWAP_CYCLES = 4.88;
static const double RETRY_CYCLES = 0.469;
static const double BLOCK_START = 157;
static const double LAUNCH_SECONDS = 3.04e-06;

enum {
    JUMP_WAIT = 10,
    FENCE_WAIT = 2 * L2_WAIT,
    BLOCK_WAIT = 300,  // from the end of a block to the start of the next
    PRODUCT_WAIT = 60, // for the last product of a group to drain
    BULK_WAIT = 200,   // that the TMA adds to a load's
    BULK_CYCLES = 8,   // that it takes for 512 bytes
};

struct rates {
    float floats, doubles, halves; // multiply-adds of a multiprocessor's cycle
    float l1_kib;                  // with the shared memory
    float l2_share;                // that one set of data can fill
    float by_warps; // the share of `halves` that mma.sync and wmma reach
};
const struct rates *rates(const struct card *card);
double memory_rate(const struct card *c); // bytes a second

struct stopwatch { // in cycles
    const struct block *block;
    const struct totals *launch;
    struct share *share;
    double *gates;              // the block's last two barriers
    double floor, busy, latest; // the last: the latest start since the floor
    double stored[2];           // to shared memory, or not
    struct queue {              // of work in the background, for each family
        double done, groups[8]; // when all will be; when the newest groups will
        unsigned count;
    } queues[PRODUCTS + 1];
    const struct instruction *polling; // until its mbarrier lets it pass
    double start;                      // of the present instruction
    const struct instruction *in;
    uint32_t now; // its number
    uint64_t requests;
    unsigned barriers;
    bool at_barrier;
    double ready[]; // for each register
};

struct share {
    struct tally *tallies;
    uint64_t
        *touched; // for each instruction, an address in global memory, or 0
    double paths, longest_path, hottest; // paths are the blocks' times
    uint64_t fills, blocks, longest_warps;
    struct share *next;
};

struct totals {
    const struct card *card;
    const struct cost *costs;
    struct caches *caches;
    struct occupancy shape;
    uint64_t resident, l1_lines, l2_lines; // the first is blocks, on each
    double mean_path, longest_path, hottest;
    uint64_t *touched;
    struct share *_Atomic shares;
};

struct observer *add_profiler(struct device *);
// In the order of the kernels' first launches; NULL when there are no more. The
// caller clears it.
struct profile *take_profile(struct observer *);
// In seconds, of the launches that were made while the settings said so.
double take_estimate(struct observer *);

void profile_step(struct stopwatch *, const struct instruction *, lanes active,
                  lanes guarded);
void profile_request(struct stopwatch *, const struct request *);
double profile_bulk(struct stopwatch *, const struct request *, bool echo);
void follow_background(struct observer *);
void bound_traffic(struct tally *, const struct totals *,
                   const struct launch *);
void add_spills(struct tally *, const struct totals *, uint32_t instructions);

enum level { IN_L1, IN_L2, IN_MEMORY, LEVELS };
enum { LINE_BYTES = 128 };
// Each takes a line's address over 128, and a bit for each of its sectors.
unsigned missing_from_l1(const struct stopwatch *, uint64_t line,
                         unsigned sectors);
// A store gives a bit for each word as well.
enum level visit_l2(const struct stopwatch *, struct tally *, uint64_t line,
                    unsigned read, uint32_t words_written);
void queue_atomics(const struct stopwatch *, uint64_t line, double cycles);
unsigned sectors_of(uint32_t words); // in which any of them lies
struct caches *new_caches(void);
void empty_caches(const struct totals *);

void add_tally(struct tally *to, const struct tally *from, double times);
void bound_by_rates(const struct card *, double *seconds, const struct tally *,
                    uint64_t blocks);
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
void write_profile(FILE *, const struct profile *);
void clear_profile(struct profile *);
