// Tangled from chapters/15-sgemm.nw; edit that file.
#include "sgemm/vectors.h"
#ifdef __x86_64__
#define TARGET __attribute__((target("avx512f")))
enum { LANES = 16, WIDE = 4, TALL = 6 };
#define PRODUCTS avx512_products
#include "sgemm/products.h"
#endif
