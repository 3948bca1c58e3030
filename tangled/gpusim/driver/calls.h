// Tangled from the chapter sim-driver; edit that.
// What any stand-in for one of NVIDIA's functions needs.
#pragma once
#include "gpusim/base/places.h"
#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#define EXPORTED __attribute__((visibility("default")))
#define CALL \
    UNUSED int call __attribute__((cleanup(end_call))) = begin_call(__func__)
int begin_call(const char *name);
void end_call(const int *);
const char *caller(void);              // its name, with no suffix such as _v2
bool calls_per_thread(void);           // a null stream means the thread's own
void set_origin(const struct trace *); // of the next launch, if not the call's

// An error that is the program's own fault. The message follows its line,
// which is the caller's unless a launch's is given.
CUresult misuse(int error, const struct trace *launch, const char *format, ...)
    PRINTF(3);
int error_seen(int error); // the program has looked at it
const char *error_words(int error);
const char *runtime_error_name(int error); // NULL if there is no such error
_Noreturn void refuse(const char *what);   // as not simulated

// For libraries. A copy between rows that are `pitch` apart, and packed ones.
CUresult queue_rows(CUstream, const void *rows, bool on_device, size_t pitch,
                    void *packed, size_t width, size_t height, bool inward);
bool is_device_pointer(uint64_t);
// Where the host keeps those bytes. SIZE_MAX means the rest of the buffer.
void *expose(uint64_t address, size_t bytes, bool written);
