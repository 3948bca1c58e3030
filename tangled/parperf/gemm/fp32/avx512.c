// Tangled from the chapter sgemm; edit that.
#include "parperf/gemm/fp32/product.h"
#ifdef __x86_64__
#define TARGET __attribute__((target("avx512f")))
enum { LANES = 16, WIDE = 4, TALL = 6 };
#define PRODUCTS pp_avx512_products
#include "parperf/gemm/fp32/loops.h"
#endif
