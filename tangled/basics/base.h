// Tangled from chapters/91-basics.nw; edit that file.
// Errors, memory and the clock.
#pragma once
#include "parperf/core.h"

#define LIKE_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))
// For a name that a program may well have chosen for something of its own.
#define LINKED_AS(name) __asm__("harness_" #name)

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
