// Tangled from the chapter tensor-gemm; edit that.
// How a product is asked for: transposed, or many times in a row.
#pragma once
#include "parperf/gemm/any/choice.h"
#include "sgemm/rungs.h"

extern const char *transposed, *in_a_row, *copies; // the options, or NULL

C_LINKAGE void store_as_asked(struct job *);
C_LINKAGE struct batch batch_of(size_t M, size_t K, size_t N);
C_LINKAGE void poison_batch(const struct job *);
C_LINKAGE bool fetch_batch(struct job *); // false if its products differ
C_LINKAGE struct product product_as_stored(const struct job *);
C_LINKAGE void run_in_a_row(void (*run)(struct job *), struct job *);
