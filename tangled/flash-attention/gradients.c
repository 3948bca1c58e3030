// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/job.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

size_t planes_to_know(size_t count, size_t biases, size_t m, size_t n, size_t d)
{
    size_t planes = biases ? biases : count, sharers = count / planes;
    double each = (double)sharers * (double)m * (double)n * (double)(d + 32);
    return (size_t)fmin((double)planes, fmax(2, 0x1p28 / each));
}

// Each row is followed by the square of its allowed error.
size_t plane_size(size_t count, size_t biases, size_t m, size_t n, size_t d)
{
    return (biases ? count / biases : 1) * (m + 2 * n) * (d + 1) +
           (biases ? m * (n + 1) : 0);
}

struct head {
    const struct job *job;
    size_t number;
    bool causal;
    const float *q, *k, *v, *dr, *bias;
    double *due[4];          // the gradients of q, k, v and the bias
    double *log_sum, *delta; // of each query
};

// Calls work for each head of each plane that is known.
static void for_known_heads(const struct job *job,
                            void (*work)(struct head *, void *), void *context)
{
    size_t m = job->m, n = job->n, d = job->d, biases = job->biases;
    size_t planes = biases ? biases : job->count,
           known = planes_to_know(job->count, biases, m, n, d);
    size_t size = plane_size(job->count, biases, m, n, d);
    for (size_t e = 0; e < known; e++) {
        size_t plane = e ? e * (planes - 1) / (known - 1) : 0;
        double *of_bias = job->gradients + e * size,
               *at = of_bias + (biases ? m * (n + 1) : 0);
        for (size_t h = plane; h < job->count;
             h += planes, at += (m + 2 * n) * (d + 1)) {
            struct head x = {
                job,
                h,
                arguments_of(job, CPU).causal,
                (const float *)job->q + h * m * d,
                (const float *)job->k + h * n * d,
                (const float *)job->v + h * n * d,
                job->dr + h * m * d,
                biases ? (const float *)job->bias + plane * m * n : NULL,
                .due = {at, at + m * (d + 1), at + (m + n) * (d + 1), of_bias}};
            work(&x, context);
        }
    }
}

struct dot {
    double sum, norm; // of its terms
};

static struct dot dot(const float *x, const float *y, size_t d)
{
    double sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum, squares)
    for (size_t t = 0; t < d; t++) {
        double term = (double)x[t] * y[t];
        sum += term, squares += term * term;
    }
    return (struct dot){sum, sqrt(squares)};
}

static struct dot score(const struct head *h, size_t i, size_t j)
{
    size_t d = h->job->d;
    struct dot s = dot(h->q + i * d, h->k + j * d, d);
    double bias = h->bias ? h->bias[i * h->job->n + j] : 0,
           c = 1 / sqrt((double)d);
    return (struct dot){c * s.sum + bias, c * s.norm + fabs(bias)};
}

struct term {
    double p, ds, slip_of_p, slip_of_ds;
};

static struct term term(const struct head *h, size_t i, size_t j)
{
    size_t d = h->job->d;
    struct dot s = score(h, i, j), dp = dot(h->dr + i * d, h->v + j * d, d);
    double exponent = s.sum - h->log_sum[i], p = exp(exponent);
    double push =
        0x1p-24 * (32 + 16 * (s.norm + fabs(s.sum) + fabs(h->log_sum[i])));
    double slip =
        push < 1 ? p * push + 0x1p-100 : exp(fmin(0, exponent + push));
    return (struct term){p, p * (dp.sum - h->delta[i]), slip,
                         slip * (fabs(dp.sum) + dp.norm + fabs(h->delta[i]))};
}

static void add_row(double *to, double weight, double slip, const float *x,
                    size_t d)
{
    double squares = 0;
#pragma omp simd reduction(+ : squares)
    for (size_t t = 0; t < d; t++)
        to[t] += weight * x[t], squares += (double)x[t] * x[t];
    to[d] += slip * slip * squares;
}

static void differentiate_query(struct head *h, size_t i)
{
    size_t d = h->job->d, n = h->job->n,
           seen = h->causal ? smaller(i + 1, n) : n;
    double top = -INFINITY, sum = 0, total = 0, c = 1 / sqrt((double)d);
    for (size_t j = 0; j < seen; j++) {
        double s = score(h, i, j).sum, rescale = s > top ? exp(top - s) : 1;
        double w = exp(s - (top = fmax(top, s)));
        sum = sum * rescale + w;
        total = total * rescale + w * dot(h->dr + i * d, h->v + j * d, d).sum;
    }
    h->log_sum[i] = top + log(sum), h->delta[i] = total / sum;
    for (size_t j = 0; j < seen; j++) {
        struct term x = term(h, i, j);
        add_row(h->due[0] + i * (d + 1), c * x.ds, c * x.slip_of_ds,
                h->k + j * d, d);
        if (h->bias) {
            double *row = h->due[3] + i * (n + 1);
            row[j] += x.ds, row[n] += x.slip_of_ds * x.slip_of_ds;
        }
    }
}

static void differentiate(struct head *h, void *unused)
{
    size_t m = h->job->m, n = h->job->n, d = h->job->d;
    double *both = allocate(2 * m, sizeof *both), c = 1 / sqrt((double)d);
    (void)unused, h->log_sum = both, h->delta = both + m;
#pragma omp parallel for schedule(dynamic, 4) if (m * n > 16384)
    for (size_t i = 0; i < m; i++)
        differentiate_query(h, i);
#pragma omp parallel for schedule(dynamic, 4) if (m * n > 16384)
    for (size_t j = 0; j < n; j++)
        for (size_t i = h->causal ? j : 0; i < m; i++) {
            struct term x = term(h, i, j);
            add_row(h->due[1] + j * (d + 1), c * x.ds, c * x.slip_of_ds,
                    h->q + i * d, d);
            add_row(h->due[2] + j * (d + 1), x.p, x.slip_of_p, h->dr + i * d,
                    d);
        }
    free(both);
}

void find_gradients(struct job *job)
{
    for_known_heads(job, differentiate, NULL);
}

static const char *const NAMES[] = {"dQ", "dK", "dV", "dB"};

struct findings {
    struct verdict *v;
    double errors[4], values[4];
};

static void compare(struct head *h, void *context)
{
    struct findings *f = context;
    const struct job *job = h->job;
    const float *found[] = {job->dq, job->dk, job->dv, job->dbias};
    for (int x = 0; x < 3 + (h->number < job->biases); x++) {
        size_t rows = x % 3 ? job->n : job->m,
               columns = x < 3 ? job->d : job->n;
        for (size_t i = 0; i < rows; i++) {
            const float *got = found[x] + (h->number * rows + i) * columns;
            const double *due = h->due[x] + i * (columns + 1);
            double error = 0;
            for (size_t t = 0; t < columns; t++)
                error += (got[t] - due[t]) * (got[t] - due[t]),
                    f->values[x] += due[t] * due[t];
            f->errors[x] += error;
            if (f->v->right && !(error <= due[columns])) {
                snprintf(f->v->why, sizeof f->v->why,
                         "head %zu: row %zu of %s is off by %.2g, and may be "
                         "by %.2g (%zu keys)",
                         h->number, i, NAMES[x], sqrt(error),
                         sqrt(due[columns]), job->n);
                f->v->right = false;
            }
        }
    }
}

void check_gradients(const struct job *job, struct verdict *v)
{
    struct findings f = {.v = v};
    for_known_heads(job, compare, &f);
    const float *found[] = {job->dq, job->dk, job->dv, job->dbias};
    size_t of_keys = job->count * job->n * job->d;
    size_t sizes[] = {job->count * job->m * job->d, of_keys, of_keys,
                      job->biases * job->m * job->n};
    v->error = 0;
    for (int x = 0; x < 4; x++) {
        bool finite = true;
        for (size_t e = 0; e < sizes[x]; e++)
            finite &= isfinite(found[x][e]) != 0;
        if (v->right && !finite)
            v->right = false,
            snprintf(v->why, sizeof v->why, "%s is not finite", NAMES[x]);
        if (f.values[x] > 0)
            v->error = fmax(v->error, sqrt(f.errors[x] / f.values[x]));
    }
}
