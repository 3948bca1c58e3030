// Tangled from the chapter sgemm; edit that.
#include "parperf/gemm/fp32/product.h"
#define TARGET
enum { LANES = 4, WIDE = 2, TALL = 4 };
#define PRODUCTS pp_portable_products
#include "parperf/gemm/fp32/loops.h"
