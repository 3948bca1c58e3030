// Tangled from the chapter sim-checks; edit that.
// Catching the host's accesses to memory that the device is using.
#pragma once
#include "gpusim/checks/checks.h"

enum { PAGE = 4096 };
void hide_pages(struct observer *, bool hide);
void hide_page(struct observer *, uint64_t address);
// After a signal: stops at a race. False if no page of ours is there.
bool admit_host(struct observer *, uint64_t address, bool stores,
                const struct trace *);
// While the operating system uses a buffer, no page is hidden.
void begin_system_call(struct observer *);
void end_system_call(struct observer *);
void check_host_range(struct observer *, uint64_t address, size_t bytes,
                      bool stores, const char *who);
