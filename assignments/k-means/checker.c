#include "assignment/assignment.h"

static void call(struct job *j, solver *function)
{
    function(j->n, j->k, j->d, j->points, j->centres, j->labels, j->moved);
}

static double distance(const struct job *j, size_t i, size_t c)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t t = 0; t < j->d; t++) {
        double gap = (double)j->points[i * j->d + t] - j->centres[c * j->d + t];
        sum += gap * gap;
    }
    return sum;
}

static void reference(struct job *j)
{
    for (size_t i = 0; i < j->n; i++) {
        j->nearest[i] = INFINITY;
        for (size_t c = 0; c < j->k; c++)
            j->nearest[i] = fmin(j->nearest[i], distance(j, i, c));
    }
}

// Coordinates are within 1 of zero, so a distance in floats is off by far less
// than d / 10^5. The means are judged by the labels that were given.
static struct verdict check(struct job *j, const struct rung *rung)
{
    struct verdict v = {.right = true};
    size_t d = j->d;
    double *sums = calloc(j->k * (d + 1), sizeof *sums),
           *counts = sums + j->k * d;
    for (size_t i = 0; i < j->n && v.right; i++) {
        size_t c = (size_t)j->labels[i];
        if (c >= j->k || distance(j, i, c) > j->nearest[i] + 1e-5 * (double)d) {
            COMPLAIN(v, "labels[%zu] is %d, which is not the nearest", i,
                     j->labels[i]);
            break;
        }
        counts[c]++;
        for (size_t t = 0; t < d; t++)
            sums[c * d + t] += j->points[i * d + t];
    }
    for (size_t e = 0; e < j->k * d; e++) {
        double due =
            counts[e / d] > 0 ? sums[e] / counts[e / d] : j->centres[e];
        if (!(fabs(j->moved[e] - due) <= 1e-4))
            COMPLAIN(v, "moved[%zu][%zu] is %g, not %g", e / d, e % d,
                     j->moved[e], due);
    }
    free(sums);
    return (void)rung, v;
}

ASSIGNMENT(.dimensions = "n k d",
           .small = "1x1x1,2x9x3,301x1x17,1003x37x5,157x67x33",
           .reference = reference, .check = check)
