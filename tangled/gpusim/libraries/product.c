// Tangled from the chapter sim-libraries; edit that.
#include "gpusim/libraries/jobs.h"
#include <math.h>

enum { TILE_M = 24, TILE_N = 4, PANEL_K = 256, PANEL_M = 10 * TILE_M };

static double element(const struct dense *m, bool turned, size_t i, size_t j)
{
    size_t row = turned ? j : i, column = turned ? i : j;
    return row < m->rows && column < m->columns
               ? m->values[column * m->rows + row]
               : 0;
}

static void add_tile(double *sums, size_t leading, const double *a,
                     const double *b, size_t terms)
{
    double tile[TILE_N][TILE_M] = {0};
    for (size_t k = 0; k < terms; k++)
#pragma GCC unroll 4
        for (int j = 0; j < TILE_N; j++)
#pragma GCC unroll 24
            for (int i = 0; i < TILE_M; i++)
                tile[j][i] =
                    fma(a[k * TILE_M + i], b[k * TILE_N + j], tile[j][i]);
    for (int j = 0; j < TILE_N; j++)
        for (int i = 0; i < TILE_M; i++)
            sums[j * leading + i] += tile[j][i];
}

static void pack(double *to, const struct dense *m, bool turned, size_t count,
                 size_t tile, size_t first, size_t terms)
{
    for (size_t i = 0; i < count; i += tile)
        for (size_t k = first; k < first + terms; k++)
            for (size_t n = i; n < i + tile; n++)
                *to++ = element(m, turned, n, k);
}

static double *multiply(const struct job *job, size_t M, size_t N)
{
    const struct dense *A = &job->operands[MATRIX_A],
                       *B = &job->operands[MATRIX_B];
    size_t K = !A->address ? 0 : job->choices[TURNS_A] ? A->rows : A->columns;
    double *sums = zeroed(M * N, sizeof *sums),
           *a = zeroed(M * PANEL_K, sizeof *a),
           *b = zeroed(N * PANEL_K, sizeof *b);
    for (size_t k = 0; k < K; k += PANEL_K) {
        size_t terms = MIN(K - k, PANEL_K);
        pack(a, A, job->choices[TURNS_A], M, TILE_M, k, terms);
        pack(b, B, !job->choices[TURNS_B], N, TILE_N, k, terms);
        for (size_t panel = 0; panel < M; panel += PANEL_M)
            for (size_t j = 0; j < N; j += TILE_N)
                for (size_t i = panel; i < MIN(panel + PANEL_M, M); i += TILE_M)
                    add_tile(sums + j * M + i, M, a + i * terms, b + j * terms,
                             terms);
    }
    free(a), free(b);
    return sums;
}

static double activate(uint64_t how, double x)
{
    return how == RELU ? fmax(x, 0)
           : how == GELU
               ? x / 2 * (1 + tanh(sqrt(M_2_PI) * (x + 0.044715 * x * x * x)))
               : x;
}

void compute_product(const struct job *job)
{
    const struct dense *m = job->operands, *D = &m[MATRIX_D];
    bool turned = job->choices[TURNS_D];
    size_t M = turned ? D->columns : D->rows, N = turned ? D->rows : D->columns;
    double *sums = multiply(job, ROUND_UP(M, TILE_M), ROUND_UP(N, TILE_N));
    for (size_t j = 0; j < N; j++)
        for (size_t i = 0; i < M; i++) {
            size_t at = turned ? i * N + j : j * M + i;
            double x = *m[ALPHA].values * sums[j * ROUND_UP(M, TILE_M) + i];
            if (m[MATRIX_C].address && *m[BETA].values != 0)
                x += *m[BETA].values * m[MATRIX_C].values[at];
            x += m[BIAS].address ? m[BIAS].values[i] : 0;
            if (m[BEFORE_GELU].address)
                m[BEFORE_GELU].values[at] = x;
            D->values[at] = activate(job->choices[ACTIVATION], x);
        }
    free(sums);
}

CUresult run_product(CUstream stream, struct job *job)
{
    const struct dense *beta = &job->operands[BETA];
    size_t bytes = bytes_of_type(beta->type);
    uint64_t bits = 0;
    if (beta->use & MAY_BE_HOST)
        memcpy(&bits, beta->address, bytes);
    if (beta->use & MAY_BE_HOST && bits << (65 - 8 * bytes) == 0)
        job->operands[MATRIX_C].address = NULL;
    job->compute = compute_product;
    for (int i = MATRIX_A; i <= MATRIX_D; i++)
        if (i != MATRIX_C && !job->operands[i].address &&
            job->operands[i].rows && job->operands[i].columns)
            return misuse(CUDA_ERROR_INVALID_VALUE, NULL,
                          "%s is given a null matrix", caller());
    return job->operands[MATRIX_D].address ? run_job(stream, job)
                                           : CUDA_SUCCESS;
}
