#pragma once
#include <stddef.h>

// points is n by d, and centres and moved are k by d, all stored by rows.
// Set labels[i] to the number of the centre that is nearest to point i. Set row c
// of moved to the mean of the points with the label c, or to row c of centres if
// there are none. All the sizes are at least 1.
void solve(size_t n, size_t k, size_t d, const float *points,
           const float *centres, int *labels, float *moved);
