// Tangled from the chapter sim-device; edit that.
// The order that streams and events put upon commands.
#pragma once
#include "gpusim/device/command.h"

struct view {
    uint64_t *done; // for each stream
    int count;
    uint64_t launches, bytes; // in the longest chains of work that lead here
};
void merge_views(struct view *into, const struct view *);
void clear_view(struct view *);

struct work {
    struct device *device;
    uint64_t first, end; // its serials
    uint64_t ticket;     // `first`, unless a kernel launched it
    uint64_t horizon;    // all serials below this are ordered before it
    uint64_t overlapped; // the ticket of the kernel that an early one follows
    uint64_t stratum;    // if only a sample of its blocks is to run
    int stream, gpu;
    struct view view;              // what is complete before it starts
    bool has_run;                  // to its end
    bool has_paused;               // to wait for the host, or for other work
    bool has_effects;              // other than on memory: it printed, say
    struct launch *launch;         // while it is running
    struct work *next;             // in the queue
    struct work *children, *tails; // that its threads launched; newest first
    NOTES;
    struct command command;
};

static inline bool is_known(const struct view *v, const struct work *w)
{
    return w->stream < v->count && w->ticket < v->done[w->stream];
}

static inline struct work *work_of(const struct launch *l)
{
    return l->owner;
}

struct stream {
    int number, gpu, priority;
    bool is_default, blocking, destroyed;
    struct view view;
    uint64_t oldest, newest; // tickets: since the host last caught up; the last
    uint64_t last_kernel;    // its ticket, if no other work has followed it
    uint64_t asked;          // `newest`, when the host last asked about it
    struct capture *capture;
    struct node **frontier; // that the next captured command will follow
    size_t frontier_count;
};

struct event {
    struct view view;
    double when; // the host's time, when it was last reached
    bool recorded, timed, asked, destroyed;
    struct capture *capture; // in which it was last recorded
    struct node **frontier;
    size_t frontier_count;
};

struct stream *new_stream(struct device *, int gpu, bool blocking);
void join_default_stream(struct device *, struct stream *);
struct work *submit(struct device *, struct stream *, const struct command *);
struct work *new_work(struct device *, const struct command *);
void learn_view(struct device *, const struct view *); // the host does
bool host_knows(const struct device *, const struct view *);
// The first work that the host has not waited for, from this serial on.
size_t pending_from(const struct device *, uint64_t serial);
// The work to which a serial belongs, unless the view knows it to be complete.
struct work *unfinished(const struct device *, const struct view *,
                        uint64_t serial);
char *work_name(const struct work *);
