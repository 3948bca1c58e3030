// Tangled from chapters/15-sgemm.nw; edit that file.
#include "sgemm/vectors.h"
#ifdef __x86_64__
#define TARGET __attribute__((target("avx2,fma")))
enum { LANES = 8, WIDE = 2, TALL = 6 };
#define PRODUCTS avx2_products
#include "sgemm/products.h"
#endif
