// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/job.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

size_t rows_to_know(double rows, double each)
{
    return (size_t)fmin(rows, fmax(33, 0x1p26 / each));
}

static size_t known_row(const struct job *job, size_t which)
{
    return which ? which * (job->count * job->m - 1) / (job->known - 1) : 0;
}

struct key {
    long double score, weight;
    double size;     // the sum of the magnitudes of the score's terms
    double doubt[2]; // in the weight: at worst, and as is likely
};

// The logarithm of the sum of the exponentials, with every score pushed.
static long double log_sum(const struct key *keys, size_t n, double push)
{
    long double row_max = -INFINITY, sum = 0;
    for (size_t j = 0; j < n; j++)
        row_max = fmaxl(row_max, keys[j].score + push * keys[j].size);
    for (size_t j = 0; j < n; j++)
        sum += expl(keys[j].score + push * keys[j].size - row_max);
    return row_max + logl(sum);
}

static void weigh(struct key *keys, size_t n, const double *pushes)
{
    long double all = log_sum(keys, n, 0), sum = 0;
    for (size_t j = 0; j < n; j++)
        sum += keys[j].weight = expl(keys[j].score - all);
    for (size_t j = 0; j < n; j++)
        keys[j].weight /= sum;
    for (int way = 0; way < 2; way++) {
        long double least = log_sum(keys, n, -pushes[way]);
        long double most = log_sum(keys, n, pushes[way]);
        for (struct key *k = keys; k < keys + n; k++) {
            long double push = pushes[way] * k->size;
            k->doubt[way] = (double)(expl(fminl(0, k->score + push - least)) -
                                     expl(k->score - push - most));
        }
    }
}

static void reference_row(const struct job *job, size_t row, struct due *due)
{
    struct heads h = heads_of(job, CPU);
    size_t n = keys_seen(&h, row % job->m), d = job->d;
    size_t first = row / job->m * job->n * d; // of this head's keys
    struct key *keys = allocate(n, sizeof *keys);
    double *q = allocate(d, sizeof *q);
    for (size_t t = 0; t < d; t++)
        q[t] = number_at(job, job->q, row * d + t);
    for (size_t j = 0; j < n; j++) {
        long double dot = 0, size = 0;
        for (size_t t = 0; t < d; t++) {
            double k = number_at(job, job->k, first + j * d + t);
            dot += (long double)q[t] * k, size += fabs(q[t] * k);
        }
        double bias = job->biases
                          ? number_at(job, job->bias,
                                      row % (job->biases * job->m) * job->n + j)
                          : 0;
        keys[j].score = dot / sqrtl(d) + bias;
        keys[j].size = (double)(size / sqrtl(d)) + fabs(bias);
    }
    // the pushes and slips of this precision
    double u = job->each == 8 ? 0x1p-53 : 0x1p-24;
    double in_score = 2 * (double)d + 24, in_average = 2 * (double)n + 128;
    double rounding = job->each == 2 ? 0x1p-10 : 0;
    double pushes[] = {in_score * u, sqrt(in_score) * u / 2};
    double slips[] = {in_average * u + rounding,
                      sqrt(in_average) * u + rounding};
    weigh(keys, n, pushes);
    for (size_t t = 0; t < d; t++) {
        // the reference and the two bounds of column t
        long double value = 0;
        double size = 0, doubt[2] = {0};
        for (size_t j = 0; j < n; j++)
            value += keys[j].weight * number_at(job, job->v, first + j * d + t);
        for (size_t j = 0; j < n; j++) {
            double v = number_at(job, job->v, first + j * d + t);
            size += (double)keys[j].weight * fabs(v);
            for (int way = 0; way < 2; way++)
                doubt[way] += keys[j].doubt[way] * fabs(v - (double)value);
        }
        due[t] = (struct due){(double)value, (double)(value - (double)value),
                              doubt[0] + slips[0] * size,
                              doubt[1] + slips[1] * size};
    }
    // allow for underflow
    double cap = job->each == 2 ? INFINITY : 0;
    for (size_t t = 0; t < d; t++)
        cap = fmax(cap, 0x1p17 * (fabs(due[t].value) + due[t].bound));
    for (size_t t = 0; t < d && job->each < 8; t++) {
        double most = fmin(job->largest[row / job->m * d + t], cap);
        double lost = job->each == 2 ? 0x1p-25 * (most + 1) : 0x1p-39 * most;
        due[t].bound += (double)(n + 1) * lost, due[t].likely += lost;
    }
    free(keys), free(q);
}

void reference(struct job *job)
{
#pragma omp parallel for if (job->n * job->d > 4096)
    for (size_t head = 0; head < job->count; head++) {
        double *largest = job->largest + head * job->d;
        for (size_t j = head * job->n; j < (head + 1) * job->n; j++)
            for (size_t t = 0; t < job->d; t++)
                largest[t] = fmax(largest[t],
                                  fabs(number_at(job, job->v, j * job->d + t)));
    }
#pragma omp parallel for schedule(dynamic) if (job->known * job->n > 4096)
    for (size_t which = 0; which < job->known; which++)
        reference_row(job, known_row(job, which), job->due + which * job->d);
    if (job->back && job->each == 4)
        find_gradients(job);
}

struct verdict check(struct job *job, const struct rung *rung)
{
    struct verdict v = {.right = true, .notes = {{"keys", (double)job->n}}};
    double errors = 0, values = 0, ratios = 0;
    for (size_t i = 0, which = 0; i < job->count * job->m; i++) {
        bool known = which < job->known && i == known_row(job, which);
        for (size_t t = 0; t < job->d; t++) {
            // compare one result with what is due
            double got = number_at(job, job->r, i * job->d + t);
            struct due due = {.bound =
                                  1.01 * job->largest[i / job->m * job->d + t]};
            if (known)
                due = job->due[which * job->d + t];
            double error = fabs(got - due.value - due.rest);
            if (v.right && !(error <= due.bound)) {
                snprintf(
                    v.why, sizeof v.why,
                    "head %zu: R[%zu][%zu] is %.9g, not within %.2g of %.9g "
                    "(%zu keys)",
                    i / job->m, i % job->m, t, got, due.bound, due.value,
                    job->n);
                v.right = false;
            }
            if (known && error != 0)
                errors += error * error, ratios += pow(error / due.likely, 2);
            values += due.value * due.value;
        }
        which += known;
    }
    v.error = errors == 0 ? 0 : sqrt(errors / values);
    ratios = sqrt(ratios / (double)(job->known * job->d));
    if (v.right && !(ratios <= 1)) {
        snprintf(v.why, sizeof v.why,
                 "the errors are %.2g times what rounding explains", ratios);
        v.right = false;
    }
    if (job->back)
        check_gradients(job, &v);
    v.excused = !v.right && rung->role == PEER && !inputs_are("flat") &&
                !inputs_are("peaked");
    return v;
}
