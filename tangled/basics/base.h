// Tangled from the chapter basics; edit that.
// Errors, memory and the clock.
#pragma once
#include "parperf/core/core.h"

#define LIKE_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))

enum status { RIGHT, WRONG, BAD_INPUT };

// Prints one line and ends the program, with all of its processes.
C_LINKAGE void die(enum status, const char *format, ...) LIKE_PRINTF(2)
    __attribute__((noreturn));
// Has `die` call this instead, which must not return.
C_LINKAGE void die_through(void (*end)(enum status, const char *message));
// Memory that starts on a cache line. Never NULL; release it with free.
C_LINKAGE void *allocate(size_t count, size_t each);
// Seconds since some fixed moment.
C_LINKAGE double now(void);
