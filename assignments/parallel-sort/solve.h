#pragma once
#include "network.h"
#include <stdint.h>

// Every rank calls this with n keys of its own. If all the ranks' keys were put
// in rising order, set sorted to those from number rank * n on. n is at least 1.
void solve(int rank, int ranks, int n, const uint32_t *keys, uint32_t *sorted);
