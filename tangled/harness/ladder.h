// Tangled from chapters/90-harness.nw; edit that file.
// Which rungs run.
#pragma once
#include "harness/harness.h"

// Why this rung cannot run here, or NULL. Valid until the next call.
const char *obstacle(const struct rung *);
// Is it chosen and able to run?
bool will_run(const struct rung *);
