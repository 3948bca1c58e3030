// Tangled from the chapter sim-device; edit that.
// One or more simulated GPUs, with their memory and their work.
#pragma once
#include "gpusim/device/work.h"

struct monitor {
    struct observer observer;
    struct device *device;
    void (*starting)(struct observer *, struct work *);
    void (*finished)(struct observer *, struct work *);
    void (*hung)(struct observer *, const struct launch *);
};

static inline struct device *device_of(const struct observer *o)
{
    return ((const struct monitor *)o)->device;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `event` names a member
#define TELL_MONITORS(d, event, what)                                  \
    for (struct observer *const *each = (d)->observers; *each; each++) \
        if (((struct monitor *)*each)->event)                          \
    ((struct monitor *)*each)->event(*each, what)
// NOLINTEND(bugprone-macro-parentheses)

struct gpu {
    struct stream *default_stream;
    unsigned peers; // a bit for each other GPU whose memory it may use
    size_t in_use, heap_in_use, heap_bytes, stack_bytes;
    char *failure; // why it has stopped: an assertion, or a trap
    bool asserted;
};

struct device {
    struct settings settings;
    struct observer *observers[OBSERVERS + 1];
    struct gpu gpus[MOST_GPUS];
    struct memory *memory;
    struct texture **textures;
    struct stream **streams;
    size_t texture_count, stream_count;

    struct view host;      // what it has waited for
    struct work **pending; // the rest, by serial
    size_t pending_count;
    uint64_t next_serial;
    struct work *queue; // what has not yet run to its end
    bool advancing, in_kernel, a_kernel_has_run;
    _Atomic bool halt;
    struct finding *finding; // once there is one, nothing more is run

    uint64_t version;    // of the memory's contents
    bool changes_unseen; // something else may write to that memory
    struct memo *memos;
    size_t memo_count;
    struct fill {
        uint64_t version, address, bytes, pattern, pattern_bytes;
    } last_fill;

    pthread_mutex_t whole, library; // the second, for what kernels call
    char *printed;                  // by kernels, and not yet shown
    size_t printed_bytes;
};

struct device *new_device(const struct settings *);
// The monitor is the first member of a structure of this size, made as zeros.
void *add_monitor(struct device *, size_t bytes, struct monitor);
void reset_gpu(struct device *, int gpu, const struct trace *);

enum outcome run_queue(struct device *); // runs all the work that can run
bool has_run(const struct device *, const struct view *); // all that it covers
void give_up(struct device *); // on the work that is waiting
void recover(struct device *); // from a finding, by dropping that work
void flush_printf(struct device *);
