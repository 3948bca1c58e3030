// Tangled from the chapter sim-checks; edit that.
// Races that involve a copy, or the host's own code.
#pragma once
#include "gpusim/checks/checks.h"

struct user { // of some memory
    const struct view *view;
    const struct trace *trace;
    const char *name;
    bool stores;
};
// Stops if the user's view does not cover a conflicting access to these bytes.
void require_order(struct observer *streams, struct user, const struct buffer *,
                   uint64_t offset, size_t bytes);
