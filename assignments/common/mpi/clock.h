// The checker's side of network.h.
#pragma once
#include <stdbool.h>

struct moment {
    double seconds;
    double messages; // in the chain that leads to it
};

// If strict, no send ends before its receive has begun, as MPI allows.
void start_clock(bool strict);
struct moment stop_clock(void);
