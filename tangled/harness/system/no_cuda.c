// Tangled from the chapter harness; edit that.
#include "harness/gpu.h"
#include <math.h>

#define UNUSED __attribute__((unused))
#define ABSENT                                                         \
    {                                                                  \
        die(WRONG, "%s was called in a build without CUDA", __func__); \
    }

// clang-format off
const char *gpu_obstacle(void) { return "built without cuda"; }
const char *gpu_name(void) { return "unknown GPU"; }
const char *gpu_compiler(void) { return "no CUDA"; }
double gpu_free_bytes(void) { return INFINITY; }
void gpu_get_ready(UNUSED bool evict) {}
size_t gpu_cache_bytes(void) ABSENT
int gpu_multiprocessors(void) ABSENT
void *gpu_scratch(UNUSED size_t bytes) ABSENT
void gpu_spoil_scratch(UNUSED bool release) {}
void gpu_start(void) {}
double gpu_stop(void) { return NAN; }
void gpu_free(UNUSED void *memory) {}
void *gpu_allocate(UNUSED size_t count, UNUSED size_t each) ABSENT
void gpu_upload(UNUSED void *a, UNUSED const void *b, UNUSED size_t n) ABSENT
void gpu_download(UNUSED void *a, UNUSED const void *b, UNUSED size_t n) ABSENT
void gpu_fill(UNUSED void *to, UNUSED int byte, UNUSED size_t n) ABSENT
void gpu_pin(UNUSED void *host, UNUSED size_t n, UNUSED bool pin) ABSENT
bool gpu_is_pinned(UNUSED const void *host) ABSENT
