// Tangled from the chapter sim-device; edit that.
// Loaded code, what it needs of a card, and how it is run.
#pragma once
#include "gpusim/device/device.h"

struct image {
    struct device *device;
    int gpu;
    struct module *module; // a ring of them, if files were linked
    const char *options;   // for ptxas
    void *kernels;         // a table, by name
    void *needs;           // likewise, for those whose machine code has told us
};

struct needs {
    uint32_t registers, frame;
};

struct kernel {
    struct image *image;
    struct function *function;
    struct program *program;
    const char *report;  // from ptxas; NULL until it is needed
    int most_dynamic;    // 1 more than the program has allowed, or 0
    bool large_clusters; // the program has allowed more than 8 blocks
    bool reaches_host;   // it has used managed or pinned memory
    NOTES;
};

// An image of the same code on another GPU shares its managed variables.
struct image *load_image(struct device *, int gpu, struct module **,
                         size_t count, const char *options,
                         const struct image *twin);
struct kernel *kernel_named(struct image *, const char *name); // or NULL
struct buffer *variable_named(const struct image *, const char *name);

int registers_of(struct kernel *);
size_t stack_frame(struct kernel *, const struct function *);
struct spills {
    int stored, loaded; // bytes, in the code of one thread
};
struct spills spills_of(struct kernel *);
int most_threads(struct kernel *);
size_t most_shared(const struct card *); // that a block may have, if it asks
size_t most_dynamic(const struct kernel *);
size_t shared_taken(const struct kernel *, size_t dynamic_shared);
int blocks_at_once(struct kernel *, int threads, size_t dynamic_shared);

static inline uint64_t volume(const unsigned *sides)
{
    return (uint64_t)sides[0] * sides[1] * sides[2];
}

// Within the device.
uint64_t blocks_to_run(struct work *);
enum outcome run_kernel(struct work *);
enum outcome interpret(struct work *);
void pay_debts(struct device *);
bool call_library(AT_LANE, const char *name);
bool call_device_runtime(AT_LANE, const char *name);
uint64_t nth_argument(AT_LANE, int n, size_t bytes);
void queue_children(struct work *);
