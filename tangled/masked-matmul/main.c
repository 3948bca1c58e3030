// Tangled from the chapter masked-matmul; edit that.
#include "harness/bound.h"
#include "harness/options.h"
#include "masked-matmul/job.h"
#include <stdio.h>
#include <string.h>
#define RUNG_LIST "masked-matmul/rungs.def"
#include "harness/table.h"

static void generate(struct job *job, uint64_t seed)
{
    // draw the inputs
    const struct arrays h = on_host(job);
    size_t count = h.k * h.n, bytes = tiles_in(h.m * h.n, 4) * 4;
    bool awkward = only_checking();
    fill_signed(h.a, count, seed);
    fill_signed(h.b, count, ~seed);
    for (size_t e = 0; awkward && e < count; e++)
        h.a[e] = ldexpf(h.a[e], (int)(random_bits(seed + 1, e) % 40) - 20);
#pragma omp parallel for
    for (size_t e = 0; e < bytes; e++) {
        uint64_t bits = random_bits(seed + 2, e);
        bool kept = (bits % 10 != 0) != (awkward && e / h.n % 3 == 2);
        h.x[e] = !kept ? 0 : awkward ? 1 + (bits >> 32) % 255 : 1;
    }
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    (void)rung;
    const struct arrays h = on_host(job);
    size_t wrong = 0;
    double errors = 0, values = 0;
#pragma omp parallel for reduction(+ : wrong, errors, values)
    for (size_t row = 0; row < h.m * h.k; row++) {
        // sum one row of one product in doubles
        double sum[32] = {0}, sizes[32] = {0}, squares[32] = {0};
        const unsigned char *x = h.x + row / h.k * h.n;
        const float *a = h.a + row % h.k * h.n;
        for (size_t q = 0; q < h.n; q++) {
            double kept = x[q] ? a[q] : 0;
            for (size_t c = 0; c < h.k; c++) {
                double term = kept * h.b[q * h.k + c];
                sum[c] += term, sizes[c] += fabs(term),
                    squares[c] += term * term;
            }
        }
        for (size_t c = 0; c < h.k; c++) {
            double error = fabs(h.y[row * h.k + c] - sum[c]);
            wrong += !(error <= sum_bound((double)h.n + 4, sum[c], sizes[c],
                                          squares[c]));
            errors += error * error, values += sum[c] * sum[c];
        }
    }
    struct verdict v = {.right = wrong == 0};
    v.error = errors > 0 ? sqrt(errors / values) : 0;
    snprintf(v.why, sizeof v.why, "%zu elements are out of bounds", wrong);
    return v;
}

static const char *declines(const struct rung *rung, const size_t *size)
{
    size_t limit = options.grid_limits[1];
    bool tall = limit && tiles_in(size[1] * size[1], 64) > limit;
    return tall && strcmp(rung->name, "gpu_tensor") == 0
               ? "its grid is taller than --grid-limit allows"
               : NULL;
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "masked-matmul",
        .about = "M products of A (K by N) and B (N by K), each under a mask.",
        .dimensions = "M K N",
        .largest = INT32_MAX,
        .usual = {"131000x8x512", "131000x8x512"},
        .small = "1x1x1,35x5x19,131x8x32,3x32x16,33x9x7,2x2x528,5x3x1031",
        .large = "4194319x1x512,2097169x32x1,70001x7x1001,20011x10x1040",
        .rungs = rungs,
        .layout = job_layout,
        .generate = generate,
        .check = check,
        .declines = declines,
    };
    return harness_main(&problem, argc, argv);
}
