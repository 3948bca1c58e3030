// Tangled from the chapter matmul; edit that.
#include "matmul/product.h"
#include <math.h>
#include <stdio.h>

static struct probe probe_row(const float *row, const float *signs, size_t N)
{
    struct probe result = {0};
    for (size_t j = 0; j < N; j++) {
        result.sum += (double)row[j] * signs[j];
        result.squares += (double)row[j] * row[j];
    }
    return result;
}

struct exact exact_entry(const struct job *job, size_t i, size_t j)
{
    struct exact e = {0};
    for (size_t k = 0; k < job->K; k++) {
        double term = (double)job->a[i * job->K + k] * job->b[k * job->N + j];
        e.value += term;
        e.magnitudes += fabs(term);
        e.squares += term * term;
    }
    return e;
}

static double allowance(const struct job *job, double sigma_squared)
{
    return 4 * UNIT_ROUNDOFF * sqrt((double)job->K * sigma_squared);
}

void product_reference(struct job *job)
{
    size_t M = job->M, K = job->K, N = job->N;
    // compute the sampled entries
    size_t rows = smaller(M, 128), columns = smaller(N, 128);
#pragma omp parallel for if (rows * columns * K > 65536)
    for (size_t s = 0; s < rows * columns; s++) {
        size_t i = rows > 1 ? s / columns * (M - 1) / (rows - 1) : 0;
        size_t j = columns > 1 ? s % columns * (N - 1) / (columns - 1) : 0;
        job->samples[s] = (struct sample){i, j, exact_entry(job, i, j)};
    }
    // multiply the signs by B, and that by A
    struct probe *of_b = job->of_b;
#pragma omp parallel for if (K * N > 65536)
    for (size_t k = 0; k < K; k++)
        of_b[k] = probe_row(job->b + k * N, job->signs, N);
#pragma omp parallel for if (M * K > 65536)
    for (size_t i = 0; i < M; i++) {
        struct probe row = {0};
        for (size_t k = 0; k < K; k++) {
            double a = job->a[i * K + k];
            row.sum += a * of_b[k].sum;
            row.squares += a * a * of_b[k].squares;
        }
        job->rows[i] = row;
    }
}

struct verdict product_check(struct job *job, const struct rung *rung)
{
    (void)rung; // one standard for all
    // test the sampled entries
    double errors = 0, values = 0, squares = 0;
    for (size_t s = 0; s < smaller(job->M, 128) * smaller(job->N, 128); s++) {
        const struct sample *at = &job->samples[s];
        double c = job->c[at->i * job->N + at->j], error = c - at->exact.value;
        double bound = (double)job->K * UNIT_ROUNDOFF * at->exact.magnitudes;
        if (!(fabs(error) <= bound))
            return wrong_entry(at->i, at->j, c, at->exact.value);
        errors += error * error;
        values += at->exact.value * at->exact.value;
        squares += at->exact.squares;
    }
    struct verdict v = {.error = errors > 0 ? sqrt(errors / values) : 0};
    if (!(sqrt(errors) <= allowance(job, values + squares))) {
        snprintf(v.why, sizeof v.why,
                 "it is less accurate than FP32 should be");
        return v;
    }
    // test every row against the probe
    size_t bad = job->M;
#pragma omp parallel for reduction(min : bad) if (job->M * job->N > 65536)
    for (size_t i = 0; i < job->M; i++) {
        struct probe got = probe_row(job->c + i * job->N, job->signs, job->N);
        double limit = 2 * allowance(job, got.squares + job->rows[i].squares);
        if (!(fabs(got.sum - job->rows[i].sum) <= limit && isfinite(limit)))
            bad = smaller(bad, i);
    }
    v.right = bad == job->M;
    snprintf(v.why, sizeof v.why, "row %zu of C holds a wrong entry", bad);
    return v;
}

struct verdict wrong_entry(size_t i, size_t j, double got, double wanted)
{
    struct verdict v = {.error = fabs(got - wanted)};
    snprintf(v.why, sizeof v.why, "C[%zu][%zu] is %.9g, not %.9g", i, j, got,
             wanted);
    return v;
}
