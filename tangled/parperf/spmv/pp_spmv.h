// Tangled from the chapter sparse; edit that.
// The product of a sparse matrix and a vector.
#pragma once
#include "parperf/core/pp.h"

// A matrix in CSR. Row i has the entries from start[i] to before start[i + 1].
// The starts rise from 0 to `entries`, and every column is from 0 to before
// `columns`; the library cannot check this. A row's columns may be in any
// order, and may repeat. No size may exceed 2^31 - 1.
typedef struct {
    size_t rows, columns, entries;
    const int32_t *start, *column;
    const void *value;
    bool doubles;     // or else floats; x and y are of the same type
    const void *plan; // from pp_spmv_plan, or NULL
} pp_sparse;

// y = alpha a x + beta y. If beta is zero, y need not be set. The same arrays
// give the same bits every time. A plan changes the order of the additions.
PP_API pp_status pp_spmv(const pp_gpu *gpu, const pp_sparse *a, double alpha,
                         const void *x, double beta, void *y);
PP_API size_t pp_spmv_work(size_t rows, size_t entries);

// Writes a plan, which makes later products faster, to pp_spmv_plan_bytes of
// the GPU's memory at a multiple of 16. That is a little more than the columns
// and the values take. It needs no working space. A plan holds part of the
// matrix and refers to the rest, so make it again if any of the arrays changes.
// Any number of streams may use it at once.
PP_API pp_status pp_spmv_plan(const pp_gpu *gpu, const pp_sparse *a,
                              void *plan);
PP_API size_t pp_spmv_plan_bytes(const pp_sparse *a);
