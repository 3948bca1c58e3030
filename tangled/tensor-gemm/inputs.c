// Tangled from chapters/17-tensor-gemm.nw; edit that file.
#include "tensor-gemm/inputs.h"
#include "harness/gpu.h"
#include <math.h>
#include <string.h>

const char *kind_of_input;
const unsigned *flag_of_hand_over;

static bool is(const char *kind)
{
    return kind_of_input && strcmp(kind_of_input, kind) == 0;
}

static void reshape(float *matrix, size_t lines, size_t line_step, size_t n,
                    size_t k_step, int sign)
{
    bool positive = is("positive"), sparse = is("sparse");
    unsigned span = is("wide") ? 16 : is("too-wide") ? 60 : 0;
    int extreme = is("huge") ? sign : is("tiny") ? -sign : 0;
#pragma omp parallel for if (lines * n > 65536)
    for (size_t line = 0; line < lines; line++) {
        float scale = powf(10, (float)(extreme * (30 - (int)(line % 21))));
        for (size_t k = 0; k < n; k++) {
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

void generate_inputs(struct job *job, uint64_t seed)
{
    size_t m = job->m, n = job->n, p = job->p;
    product_generate(job, seed);
    if (!kind_of_input || is("signed"))
        return;
    reshape(job->a, m, n, n, 1, 1);
    reshape(job->b, p, 1, n, p, -1);
    if (is("cancelling")) {
        // make the second half of the terms nearly undo the first
        size_t half = n / 2;
        for (size_t i = 0; i < m; i++)
            memcpy(job->a + i * n + half, job->a + i * n, half * sizeof(float));
        for (size_t e = 0; e < half * p; e++)
            job->b[half * p + e] = job->b[half * p + e] / 1024 - job->b[e];
    }
}

void poison_answer(struct job *job, const struct rung *rung)
{
    (void)rung; // all are on the GPU
    flag_of_hand_over = NULL;
    if (is("infinite")) {
        gpu_upload(job->gpu_a, &(float){INFINITY}, sizeof(float));
        gpu_upload(job->gpu_b + job->n * job->p - 1, &(float){NAN}, 4);
    }
}

struct verdict check_answer(struct job *job, const struct rung *rung)
{
    size_t m = job->m, p = job->p;
    for (size_t e = 0; is("infinite") && e < p + m - 1; e++) {
        size_t i = e < p ? 0 : e - p + 1, j = smaller(e, p - 1);
        float *c = &job->c[i * p + j];
        float wanted = j == p - 1 ? NAN : INFINITY * job->b[j];
        if (isnan(wanted) ? !isnan(*c) : *c != wanted)
            return wrong_entry(i, j, *c, wanted);
        *c = (float)exact_entry(job, i, j).value;
    }
    struct verdict verdict = product_check(job, rung);
    if (flag_of_hand_over) {
        unsigned flag;
        gpu_download(&flag, flag_of_hand_over, sizeof flag);
        verdict.notes[0] = (struct note){"handed_over", flag};
    }
    return verdict;
}
