// Tangled from the chapter sim-driver; edit that.
// What the files of the stand-in driver share.
#pragma once
#include "gpusim/device/graph.h"
#include "gpusim/device/kernel.h"
#include "gpusim/device/memory.h"
#include "gpusim/driver/calls.h"
#include "gpusim/reports/reports.h"

struct entry_point {
    const char *name;
    void (*function)(void);
};
#define DRIVER(name, ...) DRIVER_AS(#name, name, __VA_ARGS__)
#define DRIVER_AS(label, name, ...)                                   \
    __attribute__((                                                   \
        section("gpusim_entries"), used,                              \
        aligned(8))) static const struct entry_point entry_##name = { \
        label, (void (*)(void))(name)};                               \
    EXPORTED CUresult name(__VA_ARGS__)
// Returns from the call if this fails.
#define TRY(...)                         \
    do {                                 \
        CUresult failed = (__VA_ARGS__); \
        if (failed)                      \
            return failed;               \
    } while (0)
#define REQUIRE(...) \
    TRY((__VA_ARGS__) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE)

extern struct driver {
    struct device *device;
    struct observer *host, *counter, *profiler; // the last two may be NULL
    _Atomic int own_threads;
    const char *run;                 // the folder of gpusim --run, or NULL
    void (*_Atomic find_line)(void); // in a script; it sets script_line
    bool recovers;                   // a finding only fails its call
    struct finding *held;            // the first such, until it is taken
} driver;

void lock_driver(void);
void unlock_driver(void);
void let_others_call(void); // for a moment
void take_origin(struct trace *);
struct trace *kept_trace(void);
int by_caller(int of_driver, int of_runtime); // where their errors differ
void catch_signals(void);
void allow_steps(void);
void watch_for_ignored_errors(void);
CUresult report_findings(void);
CUresult hold_finding(struct finding *); // or conclude, if nobody will take it
const char *ptx_offered_for(const void *machine_code); // or NULL
void withdraw_grievance(int error);
void prepare_profile(void);
char *take_profiles(bool print);
void show_progress(void);
int gpusim_lacks(const char *name);
void *lacking(const char *name); // its stand-in, or NULL

CUresult
current_gpu(int *); // fails with no context, or once the GPU has failed
CUresult find_stream(CUstream, struct stream **);
CUresult enqueue(CUstream, struct command *);
void attend(void);
CUresult wait_for(const struct view *);
CUresult wait_for_stream(CUstream);
CUresult wait_for_gpu(int gpu); // -1 for all
CUresult refuse_in_capture(void);
CUresult break_capture(struct capture *, int error, const char *why);

void read_config(struct command *, const CUlaunchConfig *, struct kernel *);
CUresult make_launch(struct command *, const CUlaunchConfig *, CUfunction,
                     void **arguments, void **extra);
CUresult make_copy(struct command *, const CUDA_MEMCPY3D *);
CUresult make_fill(struct command *, const CUDA_MEMSET_NODE_PARAMS *);
CUresult make_allocation(struct command *, CUdeviceptr *, size_t bytes);
CUresult make_release(struct command *, CUdeviceptr);

struct CUarray_st {
    CUDA_ARRAY3D_DESCRIPTOR shape;
    struct buffer *buffer;
    size_t pitch;
};
