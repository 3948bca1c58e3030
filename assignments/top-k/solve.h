#pragma once
#include <stdint.h>

// Set largest to the k largest of the n keys, in falling order. k is from 1 to 256,
// and at most n. work has room for n + 2^16 words, and its contents are unknown.
// All are on the GPU, and aligned to 16 bytes.
#ifdef __cplusplus
extern "C"
#endif
    void
    solve(int n, int k, const uint32_t *keys, uint32_t *largest,
          uint32_t *work);
