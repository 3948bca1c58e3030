#pragma once
#include <stdint.h>

// a has m keys and b has n, each in rising order. Set merged to all m + n in rising
// order, and sources to where each was: i for a[i], or m + j for b[j]. Of equal keys,
// the lower source comes first. work has room for 2^16 words, and its contents are
// unknown. All are on the GPU. m and n are from 1 to 2^22.
#ifdef __cplusplus
extern "C"
#endif
    void
    solve(int m, int n, const uint32_t *a, const uint32_t *b, uint32_t *merged,
          int32_t *sources, int32_t *work);
