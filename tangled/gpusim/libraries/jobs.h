// Tangled from the chapter sim-libraries; edit that.
// Work that the host does for a library, in the order of a stream.
#pragma once
#include "gpusim/driver/calls.h"
#include <library_types.h>

enum { READ = 1, WRITTEN = 2, MAY_BE_HOST = 4, MOST_OPERANDS = 8 };

struct dense {
    const void *address; // NULL if it is not used
    cudaDataType type;
    int use;
    size_t rows, columns, leading;
    char *staged;
    double *values; // with no gaps, while the job computes
};

struct job {
    void (*compute)(const struct job *);
    struct dense operands[MOST_OPERANDS];
    uint64_t choices[4]; // for `compute`
};

size_t bytes_of_type(cudaDataType);
CUresult run_job(CUstream, const struct job *);

// D = epilogue(alpha op(A) op(B) + beta C + bias)
enum { ALPHA, BETA, MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_D, BIAS, BEFORE_GELU };
enum { TURNS_A, TURNS_B, TURNS_D, ACTIVATION };
enum { RELU = 2, GELU = 32 };
void compute_product(const struct job *);
CUresult run_product(CUstream, struct job *);

struct blas {
    CUstream stream;
    int pointer_mode, math_mode;
};
enum { BLAS_INVALID = 7, BLAS_FAILED = 13 }; // statuses
