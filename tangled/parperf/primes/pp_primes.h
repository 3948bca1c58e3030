// Tangled from the chapter primes; edit that.
// Counting primes.
#pragma once
#include "parperf/core/pp.h"

#define PP_LARGEST_LIMIT UINT64_C(1000000000000000)

// *count = the number of primes up to and including the limit. The count is in
// the GPU's memory. The primes up to the square root are listed on the host
// and sent over. The rate falls beyond a limit of 10^11.
PP_API pp_status pp_count_primes(const pp_gpu *gpu, uint64_t limit,
                                 uint64_t *count);
PP_API size_t pp_count_primes_work(uint64_t limit);

// The same on OpenMP's threads.
PP_API pp_status pp_count_primes_cpu(uint64_t limit, uint64_t *count);
