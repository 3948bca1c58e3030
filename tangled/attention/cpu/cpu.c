// Tangled from the chapter attention; edit that.
#include "attention/cpu/loops.h"
#include "parperf/peak/peak.h"

static double plain_dot(const double *x, const double *y, size_t count)
{
    double sum = 0;
    for (size_t t = 0; t < count; t++)
        sum += x[t] * y[t];
    return sum;
}

static void plain_axpy(double *y, double a, const double *x, size_t count)
{
    for (size_t d = 0; d < count; d++)
        y[d] += a * x[d];
}

static void softmax(double *s, size_t n, size_t dk)
{
    double row_max = -INFINITY, sum = 0, scale = 1 / sqrt((double)dk);
    for (size_t j = 0; j < n; j++)
        row_max = s[j] > row_max ? s[j] : row_max;
    for (size_t j = 0; j < n; j++)
        sum += s[j] = exp((s[j] - row_max) * scale);
    for (size_t j = 0; j < n; j++)
        s[j] /= sum;
}

static void by_rows(const struct attention *a, dot_loop *dot, axpy_loop *axpy)
{
    double *s = workspace(a->n, sizeof(double));
    memset(a->r, 0, a->m * a->dv * sizeof(double));
    for (size_t i = 0; i < a->m; i++) {
        for (size_t j = 0; j < a->n; j++)
            s[j] = dot(a->q + i * a->dk, a->k + j * a->dk, a->dk);
        softmax(s, a->n, a->dk);
        for (size_t j = 0; j < a->n; j++)
            axpy(a->r + i * a->dv, s[j], a->v + j * a->dv, a->dv);
    }
}

static void by_blocks(const struct attention *a, dot_loop *dot, axpy_loop *axpy)
{
    size_t block = knob("block"), n = a->n, dk = a->dk, dv = a->dv;
    double *s = workspace(smaller(block, a->m) * n, sizeof(double));
    memset(a->r, 0, a->m * dv * sizeof(double));
    for (size_t i0 = 0; i0 < a->m; i0 += block) {
        size_t rows = smaller(block, a->m - i0);
        // for each key j and each query i of the block, in tiles
        for (size_t j0 = 0; j0 < n; j0 += block)
            for (size_t i = 0; i < rows; i++)
                for (size_t j = j0; j < smaller(j0 + block, n); j++)
                    s[i * n + j] = dot(a->q + (i0 + i) * dk, a->k + j * dk, dk);
        for (size_t i = 0; i < rows; i++)
            softmax(s + i * n, n, dk);
        // for each key j and each query i of the block, in tiles
        for (size_t j0 = 0; j0 < n; j0 += block)
            for (size_t i = 0; i < rows; i++)
                for (size_t j = j0; j < smaller(j0 + block, n); j++)
                    axpy(a->r + (i0 + i) * dv, s[i * n + j], a->v + j * dv, dv);
    }
}

static const struct loops *noted_loops(void)
{
    note_chosen_vectors();
    return best_loops();
}

#define PLAIN plain_dot, plain_axpy
#define VECTORS noted_loops()->dot, noted_loops()->axpy

void cpu_serial(struct job *job)
{
    if (team_rank() == 0)
        by_rows(&job->whole, PLAIN);
}

// clang-format off
static void version2(struct job *j) { by_rows(&j->mine, PLAIN); }
static void version3(struct job *j) { by_blocks(&j->mine, PLAIN); }
static void version4(struct job *j) { by_rows(&j->mine, VECTORS); }
static void version5(struct job *j) { by_blocks(&j->mine, VECTORS); }

void cpu_mpi(struct job *job) { on_all_ranks(job, version2); }
void cpu_blocked(struct job *job) { on_all_ranks(job, version3); }
void cpu_simd(struct job *job) { on_all_ranks(job, version4); }
void cpu_blocked_simd(struct job *job) { on_all_ranks(job, version5); }
// clang-format on

static void fuse(struct job *job)
{
    noted_loops()->fused(&job->mine, knob("group"), knob("keys"), 1);
}

void cpu_fused(struct job *job)
{
    on_all_ranks(job, fuse);
}

static void fuse_in_threads(struct job *job)
{
    int threads = omp_get_max_threads();
    size_t share = tiles_in(job->mine.m, threads * 32UL) * 32; // whole panels
    size_t group = smaller(knob("group"), share);
    if (group > 0)
        noted_loops()->fused(&job->mine, group, knob("keys"), threads);
}

void cpu_hybrid(struct job *job)
{
    on_all_ranks(job, fuse_in_threads);
}

void cpu_peak(struct job *job)
{
    const struct attention *a = &job->mine;
    int threads = omp_get_max_threads();
    omp_set_num_threads(1); // a rank is one thread
    pp_cpu_multiply_adds(FP64, a->m * a->n * (a->dk + a->dv), CHAINS);
    omp_set_num_threads(threads);
}
