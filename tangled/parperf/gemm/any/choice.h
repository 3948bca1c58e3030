// Tangled from the chapter any-shape; edit that.
// The kernels that pp_sgemm chooses among, and its plans for them.
#pragma once
#include "parperf/gemm/tensor/halves.h"

// The number of the first kernel of each family.
enum { DIRECT = 1, SLICES = 5, FUSED = 8, GROUPS = 11, WARPS = 14, PIPELINED };
enum { SLICE = 32, FEWEST_FUSED_TERMS = 16 };

struct plan {
    int kernel;             // 0 if none can do the product
    bool turned;            // is it the transpose of C that we compute?
    unsigned products;      // of a batch, in one launch
    unsigned width, splits; // a direct kernel's layout; otherwise 1
    unsigned terms, pieces; // in a piece; in the sum
    unsigned across;        // tiles in a row of the output
    size_t tiles;
    double microseconds; // estimated
};

struct batch {
    size_t count, a, b, c; // its products; the strides of their matrices
};

static inline struct product nth_product(struct product g, struct batch all,
                                         size_t n)
{
    if (g.K) // or else the factors may be NULL
        g.a += n * all.a, g.b += n * all.b;
    g.c += n * all.c;
    return g;
}

struct allowed {
    int first, last;            // kernels
    unsigned pieces;            // 0 leaves that to the model
    const struct plan *exactly; // if not NULL, there is no search
};

enum cost {
    FOR_START,
    FOR_TILE,
    FOR_STEP,
    FOR_WAIT,
    FOR_SCATTERED_LOAD, // each row of memory that a warp's load touches
    FOR_READ,           // this and the next two are counted in megabytes
    FOR_WRITE,
    FOR_PART_SECTOR,
    FOR_TREE_LEVEL,
    FOR_RAGGED_ROWS, // megabytes again, as are the next two and the last
    FOR_TURNED,
    FOR_SPLITTING,
    FOR_SECOND_KERNEL,
    FOR_PARTIAL_SUMS,
    COSTS,
    OWN_COSTS = FOR_SCATTERED_LOAD
};

// `kernels` has a bit for each that may be chosen.
C_LINKAGE struct plan pp_choose(const struct product *, size_t products,
                                size_t multiprocessors, unsigned kernels,
                                unsigned pieces);
// For calibration: the plans that are expected to beat `microseconds`, as many
// as there is room for, and how often a plan pays each cost.
C_LINKAGE size_t pp_list_plans(struct plan *, size_t room,
                               const struct product *, size_t multiprocessors,
                               double microseconds);
C_LINKAGE void pp_count_costs(double *count, const struct product *,
                              double multiprocessors, const struct plan *);
C_LINKAGE size_t pp_room_for_any_plan(const struct product *);
C_LINKAGE pp_status pp_multiply_planned(const pp_gpu *, struct product,
                                        struct batch, struct allowed,
                                        struct plan *followed);
