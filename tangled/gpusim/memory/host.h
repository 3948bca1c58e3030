// Tangled from the chapter sim-memory; edit that.
// Races that involve a copy, or the host's own code.
#pragma once
#include "gpusim/memory/buffer.h"
#include "gpusim/memory/order.h"

enum { PAGE = 4096 };
void watch_pages(struct buffer *);
void hide_pages(bool hide); // those that unfinished work has touched
void hide_page(uint64_t address);
// After a signal: stops at a race. False if no page of ours is there.
bool admit_host(uint64_t address, bool stores, const struct trace *);
// While the operating system uses a buffer, no page is hidden.
void begin_system_call(void);
void end_system_call(void);
void check_host_range(uint64_t address, size_t bytes, bool stores,
                      const char *who);
void note_copy(const struct work *, struct buffer *, uint64_t offset,
               size_t bytes, enum use, bool remember);

static inline void touch_page(struct buffer *b, uint64_t offset,
                              uint64_t serial)
{
    __atomic_store_n(&b->pages[(b->base % PAGE + offset) / PAGE], serial,
                     __ATOMIC_RELAXED);
}
