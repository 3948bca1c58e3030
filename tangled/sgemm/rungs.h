// Tangled from the chapter sgemm; edit that.
// A job, as a product for the library's kernels.
#pragma once
#include "harness/library.h"
#include "matmul/product.h"
#include "parperf/gemm/fp32/product.h"

static inline struct product product_of(const struct job *j, enum device device)
{
    struct product g;
    bool gpu = device == GPU;
    pp_describe(&g, false, false, j->M, j->N, j->K, 1, gpu ? j->gpu_a : j->a,
                j->K, gpu ? j->gpu_b : j->b, j->N, 0, gpu ? j->gpu_c : j->c,
                j->N);
    return g;
}
