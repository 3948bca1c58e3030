// Tangled from the chapter tensor-gemm; edit that.
// How a product is asked for: transposed, or many times in a row.
#pragma once
#include "sgemm/rungs.h"

extern const char *transposed, *in_a_row; // the options' values, or NULL

C_LINKAGE void store_as_asked(struct job *);
C_LINKAGE struct product product_as_stored(const struct job *);
C_LINKAGE void run_in_a_row(void (*run)(struct job *), struct job *);
