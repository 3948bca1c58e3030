// Tangled from the chapter sparse; edit that.
// A sparse matrix in several formats, and two vectors.
#pragma once
#include "harness/harness.h"
#include "parperf/spmv/spmv.h"
#include "sparse/matrices.h"

enum format { CSR, COO, ELL, SLICED, FORMATS };
enum { SOLVER = FORMATS }; // the kind of a rung that solves, and reads CSR

struct matrix {
    size_t rows, entries; // with any padding
    size_t starts;        // how many there are
    int32_t *row, *start, *column;
    void *value;
};

struct job {
    struct pattern pattern;
    bool doubles, from_files;
    size_t each;                       // bytes in a number
    struct matrix formats[2][FORMATS]; // for each device
    void *x, *y, *gpu_x, *gpu_y;       // a solver's b is x
    struct expected {
        long double sum;
        double bound;
    } * expected;
    void *plan, *peer; // made by the first rung that needs them
    int iterations;    // that the last solver took
};

// Takes over the pattern. The values and x are left for the caller to set.
struct job *new_job(struct pattern, bool doubles);
void finish_job(struct job *); // once they are set
void destroy_job(struct job *);
double bytes_needed(double rows, double entries, enum device);
C_LINKAGE double bytes_moved(const struct job *);
// Skips the rung if the format would be too large.
C_LINKAGE const struct matrix *in_format(struct job *, enum device,
                                         enum format);
C_LINKAGE pp_sparse for_library(struct job *);
C_LINKAGE void drop_peer(struct job *);

void find_expected(struct job *);
struct verdict check_product(const struct job *);
struct verdict check_solution(const struct job *);
bool multiply_files(int count, char **arguments);

#define TOLERANCE 1e-8                             // of a solver's residual
C_LINKAGE int most_iterations(const struct job *); // before it gives up

static inline double number_in(const struct job *job, const void *array,
                               size_t i)
{
    return job->doubles ? ((const double *)array)[i]
                        : ((const float *)array)[i];
}

static inline void set_number(const struct job *job, void *array, size_t i,
                              double value)
{
    if (job->doubles)
        ((double *)array)[i] = value;
    else
        ((float *)array)[i] = (float)value;
}
