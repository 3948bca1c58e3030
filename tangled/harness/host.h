// Tangled from the chapter harness; edit that.
// The processor and its memory.
#pragma once
#include <stddef.h>

const char *host_name(void); // the processor's model
const char *host_compiler(void);
double host_free_bytes(void);
double host_held_bytes(void);     // what this process has in memory now
double host_unmapped_bytes(void); // what ulimit leaves; usually infinite
size_t host_cache_bytes(void);
void host_evict(void);
void host_wait_until_idle(void); // for a second at the most
