// Tangled from the chapter harness; edit that.
// The GPU's memory and clock. Any failure ends the program.
#pragma once
#include "basics/base.h"
#include "basics/random.h"

C_LINKAGE const char *gpu_obstacle(void); // NULL if there is a usable GPU
C_LINKAGE const char *gpu_name(void);
C_LINKAGE const char *gpu_compiler(void);
C_LINKAGE double gpu_free_bytes(void);
C_LINKAGE size_t gpu_cache_bytes(void);
C_LINKAGE int gpu_multiprocessors(void);

C_LINKAGE void *gpu_allocate(size_t count, size_t each);
C_LINKAGE void gpu_free(void *memory);
C_LINKAGE void gpu_upload(void *to, const void *from, size_t bytes);
C_LINKAGE void gpu_download(void *to, const void *from, size_t bytes);
C_LINKAGE void gpu_fill(void *to, int byte, size_t bytes);
// Pins host memory for fast transfers, or releases it.
C_LINKAGE void gpu_pin(void *host, size_t bytes, bool pin);
C_LINKAGE bool gpu_is_pinned(const void *host);
enum { NAN_BYTE = 0xff }; // a float or double made of these is a NaN

// Working space for the running rung. Ask once a run, for all that it needs.
C_LINKAGE void *gpu_scratch(size_t bytes);
C_LINKAGE void gpu_spoil_scratch(bool release);

C_LINKAGE void gpu_get_ready(bool evict);
C_LINKAGE void gpu_start(void);
C_LINKAGE double gpu_stop(void); // waits; returns seconds since gpu_start
