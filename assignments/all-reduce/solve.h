#pragma once
#include "network.h"
#include <stdint.h>

// Every rank calls this with n numbers of its own. On every rank, set sums[i] to
// the sum of all the ranks' mine[i], which may wrap round. n is at least 1.
void solve(int rank, int ranks, int n, const uint32_t *mine, uint32_t *sums);
