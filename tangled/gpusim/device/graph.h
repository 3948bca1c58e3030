// Tangled from the chapter sim-device; edit that.
// Commands that are stored, to be run many times.
#pragma once
#include "gpusim/device/device.h"

struct node {
    struct command command;
    struct graph *graph;
    const struct node *original; // of which it is a copy
    size_t number;               // in its graph
    struct node **before;        // the nodes that it waits for
    size_t before_count;
    void **arguments; // where its parameters are, once the program has asked
    bool disabled;
};

struct graph {
    struct node **nodes;
    size_t count;
    struct stream **streams; // on which an instance runs
    size_t stream_count;
    struct view last_run;
};

struct node *add_node(struct graph *, const struct command *,
                      struct node *const *before, size_t count);
void set_command(struct node *, const struct command *);
void add_edge(struct node *from, struct node *to);
bool has_cycle(const struct graph *);
struct graph *copy_graph(const struct graph *);
struct node *copy_in(const struct graph *, const struct node *original);
void free_graph(struct graph *);
void run_graph(struct device *, struct stream *, struct graph *);

struct capture {
    struct graph *graph; // NULL once the capture is over
    struct stream *origin;
    uint64_t id;
    bool strict; // calls that cannot be captured are refused
    bool broken; // by such a call
    pthread_t thread;
};
void capture_command(struct stream *, const struct command *);
bool end_capture(struct device *, struct capture *); // false if a fork is open
