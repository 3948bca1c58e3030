// Tangled from chapters/15-sgemm.nw; edit that file.
#define TARGET
enum { LANES = 4, WIDE = 2, TALL = 4 };
#define PRODUCTS portable_products
#include "sgemm/products.h"
