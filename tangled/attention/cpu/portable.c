// Tangled from the chapter attention; edit that.
#include "attention/cpu/loops.h"

#define TARGET
typedef double vector __attribute__((vector_size(16)));
enum { LANES = 2, WIDE = 2, TALL = 4 };

// clang-format off
static vector splat(double x) { return (vector){x, x}; }
static vector load(const double *x) { return (vector){x[0], x[1]}; }
static void store(double *x, vector v) { x[0] = v[0], x[1] = v[1]; }
static vector madd(vector a, vector b, vector c) { return a * b + c; }
// clang-format on

static vector larger(vector a, vector b)
{
    return (vector){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}

#define LOOPS portable_loops
#include "attention/cpu/vectorised.h"
