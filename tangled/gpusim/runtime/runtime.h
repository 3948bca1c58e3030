// Tangled from the chapter sim-runtime; edit that.
// What the files of the stand-in runtime share.
#pragma once
#include "gpusim/memory/host.h"
#include "gpusim/profile/profile.h"
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#define EXPORTED __attribute__((visibility("default")))
#define UNUSED __attribute__((unused))
#define CALL UNUSED int call __attribute__((cleanup(end_call))) = begin_call()
int begin_call(void);
void end_call(const int *);
void lock_runtime(void);
void unlock_runtime(void);
void catch_signals(void);
void watch_for_ignored_errors(void);
void allow_steps(void);
extern bool in_kernel;

cudaError_t fail(cudaError_t);
// An error that is the program's own fault. The message follows its line.
cudaError_t misuse(cudaError_t, const struct trace *, const char *format, ...)
    PRINTF(3);
void abort_device(cudaError_t, char *why);
cudaError_t device_error(void); // every call returns it, after an abort

struct CUstream_st {
    struct view view;
    int number;
    unsigned flags;
    int priority;
    bool destroyed;
};
cudaStream_t stream_for(cudaStream_t); // NULL if it is not a stream
void wait_for(cudaStream_t);           // NULL waits for the whole device

struct kernel {
    const void *stub; // the host's function of the same name
    const char *name;
    struct image *image;
    struct function *function;
    struct program *program;
    int registers;    // 0 until it is known
    int most_dynamic; // 1 more than the program has allowed, or 0
    uint64_t counts[COUNTS], first_counted;
    struct profile profile;
    struct kernel *next;
};
extern struct kernel *kernels;
cudaError_t find_kernel(const void *stub, struct kernel **);
struct buffer *find_symbol(const void *);
const char *ptxas_options(const struct kernel *);
int registers_of(struct kernel *);
int most_threads(struct kernel *);
size_t most_dynamic(const struct kernel *);
size_t most_shared(void); // that a block may have, if it asks
int blocks_at_once(struct kernel *, int threads, size_t dynamic_shared);
struct occupancy occupancy_of(struct kernel *, const struct launch *);
struct kernel *take_first_counted(void); // NULL if there are no more
void prepare_profile(void);
void sample_blocks(struct launch *);
struct trace *kept_trace(void);
extern bool a_kernel_has_run;
extern struct view counted_from; // the host's, when the counts were last taken
cudaError_t copy_box(const char *name, struct cudaPitchedPtr to,
                     struct cudaPitchedPtr from, struct cudaExtent,
                     enum cudaMemcpyKind, cudaStream_t);
cudaError_t fill_box(const char *name, struct cudaPitchedPtr to, int byte,
                     struct cudaExtent, cudaStream_t);
