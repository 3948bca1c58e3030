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
