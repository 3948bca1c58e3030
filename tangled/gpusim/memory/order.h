// Tangled from the chapter sim-memory; edit that.
// The order that barriers, fences and streams put upon accesses.
#pragma once
#include "gpusim/warps/program.h"

typedef uint64_t stamp;
#define STAMP(serial, time, thread) \
    ((stamp)(serial) << 36 | (stamp)(time) << 17 | (stamp)(thread) << 7)
#define SERIAL_OF(s) ((s) >> 36)
#define TIME_OF(s) ((uint32_t)((s) >> 17) & LAST_TIME)
#define THREAD_OF(s) ((unsigned)((s) >> 7) & 1023)
#define USE_OF(s) ((enum use)((s) >> 4 & 7))
enum { LAST_TIME = (1 << 19) - 1, LAST_SERIAL = (1 << 28) - 1 };

struct cell {        // the history of four bytes
    stamp stamps[3]; // the last store, and two other accesses
    site sites[3];
};

typedef uint32_t knowledge;               // 0 is none
enum { A_WARP = 1024, THE_BLOCK = 2047 }; // parties, beside single threads

struct warp_order {
    uint32_t clock, all_met; // when all its live lanes last met
    uint32_t all_loaded;     // when they last exchanged values
    uint64_t flag;           // where it last drew a ticket, or tried a lock
    bool some_met, learnt;   // are the next two in use?
    uint32_t met[32][32];
    knowledge known[32];
    // For the scopes of the block and the device: each lane's last fence, and
    // the last meeting that followed a fence.
    uint32_t fence[2][32], fenced[2];
    bool any_fence[2];
};

struct block_order {
    uint32_t barrier, fenced[2];
    knowledge known;
    uint8_t mark;
    bool blind; // it has outrun the stamps
};

struct block;
knowledge learn(knowledge, uint64_t serial, unsigned party, uint32_t time);
knowledge join(knowledge, knowledge);
bool covers(knowledge, stamp);
bool knowledge_is_full(void);
void forget_knowledge(void);
knowledge read_notice(uint64_t address, uint64_t serial);
void post_notice(uint64_t address, uint64_t serial, knowledge);

void start_order(struct block *);
void order_block(struct block *);
void order_lanes(struct warp *, lanes);
void order_loads(struct warp *, lanes);
knowledge release(struct warp *, lanes);
void acquire(struct warp *, lanes, knowledge);
void fence(struct warp *, lanes, bool device);
void publish(struct warp *, unsigned lane, uint64_t address);
void subscribe(struct warp *, unsigned lane, uint64_t address);
bool ordered(const struct warp *, unsigned lane, stamp);

enum { MOST_STREAMS = 1024 };

struct view {
    uint32_t done[MOST_STREAMS];
    uint64_t launches, bytes; // in the longest chains of work that lead here
};

struct work {
    uint64_t first, end; // its serials
    uint64_t horizon;    // all serials below this are ordered before it
    int stream;
    const struct view *view;
    const char *name; // of a kernel, or of the call that copies
    bool kernel;
    uint8_t mark;
    struct trace trace;
};

extern struct view host_view;
void merge_views(struct view *into, const struct view *);
struct work *begin_work(struct view *, int stream, uint64_t serials,
                        const char *name);
void forget_finished_work(void);
// The work to which a serial belongs, unless the view knows it to be complete.
const struct work *unfinished(const struct view *, uint64_t serial);
bool all_finished(int stream);
char *work_name(const struct work *);
