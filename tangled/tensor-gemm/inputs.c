// Tangled from the chapter tensor-gemm; edit that.
#include "tensor-gemm/inputs.h"
#include "readers/matrix.h"
#include "tensor-gemm/manner.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *kind_of_input, *file_of_a, *file_of_b;
const unsigned *flag_of_hand_over;
struct plan last_plan;
static bool stored; // are the GPU's copies as --transposed asks?

static bool is(const char *kind)
{
    return kind_of_input && strcmp(kind_of_input, kind) == 0;
}

static void reshape(float *matrix, size_t lines, size_t line_step, size_t K,
                    size_t k_step, int sign)
{
    bool positive = is("positive"), sparse = is("sparse");
    unsigned span = is("wide") ? 16 : is("too-wide") ? 60 : 0;
    int extreme = is("huge") ? sign : is("tiny") ? -sign : 0;
#pragma omp parallel for if (lines * K > 65536)
    for (size_t line = 0; line < lines; line++) {
        float scale = powf(10, (float)(extreme * (30 - (int)(line % 21))));
        for (size_t k = 0; k < K; k++) {
            float *x = matrix + line * line_step + k * k_step;
            if (positive)
                *x = (*x + 1) / 2;
            if (sparse && (line % 7 == 3 || fabsf(*x) < 0.9F))
                *x = 0;
            if (span)
                *x = ldexpf(*x + copysignf(1, *x),
                            sign * (int)(scramble(k) % span));
            *x *= scale;
        }
    }
}

static float normal(uint64_t bits)
{
    float u = (float)((bits >> 40) + 1) * 0x1p-24F;
    float turn = (float)(bits & 0xffffff) * 0x1p-24F;
    return sqrtf(-2 * logf(u)) * cosf(2 * (float)M_PI * turn);
}

static void everyday_row(float *x, size_t i, size_t M, size_t K, uint64_t key)
{
    size_t diagonal = i * K / M;
    float sigma = is("softmax") ? 4 : is("lognormal") ? 3 : 0;
    bool gaussian = is("gaussian"), graded = is("graded");
    double sum = 0;
    for (size_t k = 0; k < K; k++) {
        float away = 20 * ((float)k - (float)diagonal) / (float)K;
        if (sigma > 0)
            x[k] = expf(sigma * normal(random_at(key, k)));
        if (gaussian)
            x[k] = expf(-away * away / 2);
        if (graded)
            x[k] *= exp2f(-40 * (float)k / (float)K);
        sum += x[k];
    }
    for (size_t k = is("softmax") ? 0 : K; k < K; k++)
        x[k] = (float)(x[k] / sum);
    if (is("triangular"))
        memset(x + diagonal + 1, 0, (K - diagonal - 1) * sizeof *x);
    if (is("identity"))
        for (size_t k = 0; k < K; k++)
            x[k] = k == i % K;
}

static void repeat_file(float *x, size_t rows, size_t columns, const char *path)
{
    static struct matrix_file m;
    matrix_open(&m, path);
    float *entries = allocate(m.rows * m.columns, sizeof *entries);
    matrix_read(&m, entries);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            x[i * columns + j] =
                entries[i % m.rows * m.columns + j % m.columns];
    free(entries);
}

static size_t next_spoilt(const struct job *job, size_t i)
{
    return is("all-nan") ? i : is("nan") ? tiles_in(i, 100) * 100 : job->M;
}

static void fill_spoilt_rows(struct job *job, float value)
{
    for (size_t i = next_spoilt(job, 0); i < job->M;
         i = next_spoilt(job, i + 1))
        for (size_t k = 0; k < job->K; k++)
            job->a[i * job->K + k] = value;
}

void generate_inputs(struct job *job, uint64_t seed)
{
    size_t M = job->M, K = job->K, N = job->N;
    product_generate(job, seed);
    stored = false;
    if (file_of_a)
        repeat_file(job->a, M, K, file_of_a);
    if (file_of_b)
        repeat_file(job->b, K, N, file_of_b);
    fill_spoilt_rows(job, 0);
    if (!kind_of_input || is("signed"))
        return;
    reshape(job->a, M, K, K, 1, 1);
    reshape(job->b, N, 1, K, N, -1);
#pragma omp parallel for if (M * K > 65536)
    for (size_t i = 0; i < M; i++)
        everyday_row(job->a + i * K, i, M, K, random_bits(seed, 3 + i));
    for (size_t e = is("identity") ? 0 : K * N; e < K * N; e++)
        job->b[e] /= 3; // so that it needs all 24 bits
    if (is("cancelling")) {
        // make the second half of the terms nearly undo the first
        size_t half = K / 2;
        for (size_t i = 0; i < M; i++)
            memcpy(job->a + i * K + half, job->a + i * K, half * sizeof(float));
        for (size_t e = 0; e < half * N; e++)
            job->b[half * N + e] = job->b[half * N + e] / 1024 - job->b[e];
    }
}

void poison_answer(struct job *job, const struct rung *rung)
{
    (void)rung; // all are on the GPU
    flag_of_hand_over = NULL, last_plan.kernel = 0;
    if (!stored) {
        fill_spoilt_rows(job, NAN);
        if (next_spoilt(job, 0) < job->M)
            gpu_upload(job->gpu_a, job->a, job->M * job->K * sizeof(float));
        store_as_asked(job), stored = true;
        fill_spoilt_rows(job, 0);
    }
    if (copies)
        poison_batch(job);
    if (is("infinite")) {
        gpu_upload(job->gpu_a, &(float){INFINITY}, sizeof(float));
        gpu_upload(job->gpu_b + job->K * job->N - 1, &(float){NAN}, 4);
    }
}

static double worst_error(const struct job *job)
{
    double worst = 0;
    for (size_t s = 0; s < smaller(job->M, 128) * smaller(job->N, 128); s++) {
        const struct sample *at = &job->samples[s];
        double error = fabs(job->c[at->i * job->N + at->j] - at->exact.value);
        if (error > 0)
            worst = fmax(worst, error / at->exact.magnitudes / UNIT_ROUNDOFF);
    }
    return worst;
}

static void add_notes(struct note *note, const struct job *job)
{
    if (flag_of_hand_over) {
        unsigned flag;
        gpu_download(&flag, flag_of_hand_over, sizeof flag);
        *note++ = (struct note){"handed_over", flag};
    }
    if (last_plan.kernel) {
        *note++ = (struct note){"used", last_plan.kernel};
        *note++ = (struct note){"cut_in", last_plan.pieces};
        *note++ = (struct note){"estimate", last_plan.microseconds * 1e-6};
    }
    if ((kind_of_input || file_of_a) && !flag_of_hand_over)
        *note = (struct note){"worst", worst_error(job)};
}

struct verdict check_answer(struct job *job, const struct rung *rung)
{
    size_t M = job->M, N = job->N;
    if (copies && !fetch_batch(job))
        return (struct verdict){.why = "the products of the batch differ"};
    for (size_t e = 0; is("infinite") && e < N + M - 1; e++) {
        size_t i = e < N ? 0 : e - N + 1, j = smaller(e, N - 1);
        float *c = &job->c[i * N + j];
        float wanted = j == N - 1 ? NAN : INFINITY * job->b[j];
        if (isnan(wanted) ? !isnan(*c) : *c != wanted)
            return wrong_entry(i, j, *c, wanted);
        *c = (float)exact_entry(job, i, j).value;
    }
    for (size_t i = next_spoilt(job, 0); i < M; i = next_spoilt(job, i + 1))
        for (size_t j = 0; j < N; j++) {
            if (!isnan(job->c[i * N + j]))
                return wrong_entry(i, j, job->c[i * N + j], NAN);
            job->c[i * N + j] = 0;
        }
    for (size_t e = is("identity") ? 0 : M * N; e < M * N; e++)
        if (job->c[e] != job->b[e % (job->K * N)])
            return wrong_entry(e / N, e % N, job->c[e],
                               job->b[e % (job->K * N)]);
    struct verdict verdict = product_check(job, rung);
    add_notes(verdict.notes, job);
    return verdict;
}
