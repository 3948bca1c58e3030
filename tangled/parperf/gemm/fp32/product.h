// Tangled from the chapter sgemm; edit that.
// What the library's matrix products share.
#pragma once
#include "parperf/gemm/fp32/pp_product.h"
#include "parperf/core/vectors.h"

struct product {
    float *c;
    const float *a, *b;
    unsigned M, K, N, lda, ldb, ldc;
    float alpha, beta;
    bool transposed_a, transposed_b;
    const unsigned *wanted; // NULL, or a flag in the GPU's memory
    const float *bias;      // NULL, or a row to add to each of C's
};

enum { BLOCK_ROWS = 96, BLOCK_TERMS = 512, BLOCK_COLUMNS = 256 };

struct blocks {
    size_t rows, terms, columns;
};

struct steps { // from an element of a factor to its neighbours
    size_t down, across;
};

static inline struct steps steps_of(size_t pitch, bool transposed)
{
    struct steps s = {transposed ? 1 : pitch, transposed ? pitch : 1};
    return s;
}

// The bytes of a straight copy, if the factor needs one.
static inline size_t room_for(bool transposed, size_t rows, size_t columns)
{
    return transposed ? tiles_in(rows * columns, 64) * 256 : 0;
}

// Has C too few blocks for the threads, or too few lines to repay packing?
static inline bool is_thin(size_t M, size_t N)
{
    return smaller(M, N) <= 256 || M * N <= 1 << 19;
}

struct products { // compiled once for each kind of vector
    void (*in_place)(const struct product *); // for a job's product only
    void (*packed)(const struct product *, struct blocks, float *space);
    // For one thread and a thin product, with OWN_FLOATS of space.
    void (*alone)(const struct product *, float *space);
    void (*by_vector)(const struct product *, float *space);
};
enum { OWN_FLOATS = 65536, OWN_TERMS = 512, VECTOR_LINES = 4096 };

C_LINKAGE const struct products *pp_products(enum pp_vectors);
C_LINKAGE pp_status pp_multiply_packed(const struct product *, struct blocks,
                                       enum pp_vectors);
C_LINKAGE pp_status pp_multiply_apart(const struct product *, enum pp_vectors);
C_LINKAGE pp_status pp_multiply_fp32(const pp_gpu *, struct product);
// Fills in the record from BLAS's arguments, and says whether they are legal.
C_LINKAGE bool pp_describe(struct product *, bool, bool, size_t, size_t, size_t,
                           float, const float *, size_t, const float *, size_t,
                           float, float *, size_t);
// Whether C and the working space are clear of the factors, and of each other.
C_LINKAGE bool pp_factors_apart(const struct product *, struct pp_span work);
