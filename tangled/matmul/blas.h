// Tangled from chapters/13-matmul.nw; edit that file.
// C = A B through cuBLAS, for row-major matrices on the GPU.
#pragma once
#include "harness/base.h"

C_LINKAGE void cublas_product(float *c, const float *a, const float *b, int m,
                              int n, int p);
