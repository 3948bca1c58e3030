// Tangled from the chapter sim-checks; edit that.
// The records by which races are found.
#pragma once
#include "gpusim/checks/order/order.h"

struct stamp {
    uint32_t serial, time;
    site site;
    uint16_t lap; // the upper bits of its number
    unsigned warp : 5, use : 3, scope : 2;
    unsigned bytes : 4;   // a bit for each of the word's that it touched
    unsigned packing : 2; // 2 or 4 neighbouring lanes share the word
    unsigned family : 2;  // one more than that of work in the background
    unsigned pending : 1; // such work, until it is awaited
    unsigned gated : 1;   // or until phase `time` of gate `serial`
    unsigned read_only : 1, agreed : 1, spare : 10;
};

typedef uint32_t cell; // 32 times a stamp's number, plus a lane; 0 for none
enum { LAST_STAMP = (1 << 27) - 1, LAP_SHIFT = 11, CHUNK = 256 };

struct ledger { // a ring, in which new stamps write over the oldest
    struct stamp *stamps;
    uint32_t size, next;
};

static inline struct stamp *stamp_at(const struct ledger *l, uint32_t number)
{
    struct stamp *s = &l->stamps[number & (l->size - 1)];
    return s->lap == number >> LAP_SHIFT ? s : NULL;
}

enum { SLOTS = 3 };
enum class { LOADS, ATOMICS, OTHERS, CLASSES };

struct shadow {
    cell *cells[SLOTS];
    cell latest[SLOTS]; // if it is below the floor, so is the whole array
    size_t words;
    uint8_t *marks; // for each word; see `mark_for`
    uint8_t marked; // the epoch of the newest mark, or 0
    // Only for shared memory:
    cell last[CLASSES];
    enum class deferred_class;
    struct deferred *deferred;
    size_t deferred_count, deferred_room;
};

struct races {
    struct monitor monitor;
    struct observer *order;
    struct ledger ledger; // for global memory
    uint8_t epoch;
    _Atomic uint32_t gates;
    bool warned;
};

struct span { // of a launch in global memory, or of a block in shared memory
    cell floor, start;
    uint8_t epoch;
    bool waited; // the block has waited for the kernel before it
    struct ledger *ledger;
    struct outstanding *gated; // stamps that an mbarrier will complete
    size_t gated_count;
};

struct outstanding {
    struct ledger *ledger;
    uint32_t number;
    lanes lanes;
    enum family family;
    int64_t age; // the groups that have been committed since
};

struct warp_stamps {
    uint32_t recent[2][16]; // numbers in the two ledgers, for use again
    uint32_t commits;
    struct outstanding *pending;
    size_t pending_count;
};

struct probe {
    struct observer *o;
    struct warp *w;
    const struct instruction *in;
    const struct request *r;
    struct shadow *shadow;
    struct span *span;
    bool shared;
    uint8_t mark;
    struct stamp stamp;
};

struct batch {
    VECTOR uint32_t word[32], lane[32];
    lanes mask;
    bool adjacent; // its words follow one another
};

static inline struct observer *order_of(const struct observer *o)
{
    return ((const struct races *)o)->order;
}

// The lane that touched one byte of a cell's word.
static inline unsigned lane_at(const struct stamp *s, unsigned lane,
                               unsigned byte)
{
    return lane % 32 + (byte << s->packing) / 4;
}

void examine(struct probe *);
cell enter_stamp(const struct probe *, struct stamp);
bool conflict(const struct probe *, const struct stamp *other);
// Stops at a race. Returns the entries that are agreed stores.
lanes judge(const struct probe *, const struct batch *, lanes, const cell *,
            const struct stamp *other);
lanes judge_own(const struct probe *, const struct batch *, lanes,
                const cell *);
void describe_background(struct probe *);
void keep_outstanding(const struct probe *, const struct stamp *,
                      uint32_t number);
cell oldest_outstanding(struct observer *, struct block *);
void races_committed(struct observer *, AT_WARP, lanes, enum family);
void races_awaited(struct observer *, AT_WARP, lanes, enum family,
                   int64_t left);
void races_entrusted(struct observer *, AT_WARP, lanes, struct gate *);
uint64_t full_serial(const struct device *, uint32_t serial);

struct clash { // with an access by some work
    const struct work *work;
    uint64_t offset;
    enum use use;
    site site;
    bool system_wide;
};
// The first access by a kernel to these bytes that the view does not cover.
struct clash find_clash(struct observer *, const struct view *,
                        const struct buffer *, uint64_t offset, size_t bytes,
                        bool stores);
