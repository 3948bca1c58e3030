// Tangled from the chapter scan; edit that.
// Between the scan's C and its CUDA.
#pragma once
#include "parperf/core/core.h"
#include "parperf/scan/pp_scan.h"

enum { SMALLEST_SCAN_TILE = 8192 };

C_LINKAGE pp_status pp_scan_cuda(const pp_gpu *, bool exclusive, size_t n,
                                 const uint32_t *x, uint32_t *sums);
// By the flags, or if there are none by the range.
C_LINKAGE pp_status pp_select_cuda(const pp_gpu *, size_t n, const uint32_t *x,
                                   const uint8_t *flags, uint32_t low,
                                   uint32_t high, uint32_t *kept,
                                   uint64_t *count);
