// Tangled from the chapter sgemm; edit that.
#include "parperf/gemm/fp32/product.h"
#ifdef __x86_64__
#define TARGET __attribute__((target("avx2,fma")))
enum { LANES = 8, WIDE = 2, TALL = 6 };
#define PRODUCTS pp_avx2_products
#include "parperf/gemm/fp32/loops.h"
#endif
