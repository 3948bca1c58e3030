#pragma once
#include <stddef.h>
#include <stdint.h>

// a is count by m, and b is count by n, both stored by rows. Their letters are
// 0, 1, 2 and 3. Set distances[p] to the edit distance between row p of a and
// row p of b. All the sizes are at least 1, and m and n are at most 30,000.
void solve(size_t count, size_t m, size_t n, const uint8_t *a, const uint8_t *b,
           int32_t *distances);
