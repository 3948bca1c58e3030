// Tangled from the chapter scan; edit that.
// Prefix sums, and compaction.
#pragma once
#include "parperf/core/pp.h"

// sums[i] = x[0] + ... + x[i], without x[i] if `exclusive`. Sums wrap round at
// 2^32, so x may as well hold int32_t. `sums` may be x itself.
PP_API pp_status pp_scan(const pp_gpu *gpu, bool exclusive, size_t n,
                         const uint32_t *x, uint32_t *sums);
PP_API size_t pp_scan_work(size_t n);
// The same on OpenMP's threads.
PP_API pp_status pp_scan_cpu(bool exclusive, size_t n, const uint32_t *x,
                             uint32_t *sums);

// Copies to `kept`, in order, the values from `low` to `high`, both included.
// The range goes upward from `low` and wraps round, so it serves int32_t too.
// `kept` has room for n, and only the first *count are written. Like the
// arrays, the count is in the GPU's memory.
PP_API pp_status pp_select(const pp_gpu *gpu, size_t n, const uint32_t *x,
                           uint32_t low, uint32_t high, uint32_t *kept,
                           uint64_t *count);
// The same for any elements of four bytes: keeps x[i] unless flags[i] is zero.
PP_API pp_status pp_select_flagged(const pp_gpu *gpu, size_t n, const void *x,
                                   const uint8_t *flags, void *kept,
                                   uint64_t *count);
PP_API size_t pp_select_work(size_t n); // for either
