// Tangled from the chapter sparse; edit that.
#include "sparse/band.h"
#include <math.h>
#include <stdlib.h>

int side_of_grid(const struct job *job)
{
    return (int)lround(sqrt((double)job->pattern.rows));
}

int most_iterations(const struct job *job)
{
    return 10 * side_of_grid(job) + 100;
}

void solve_band(struct job *job, const struct band *band)
{
    const struct matrix *a = in_format(job, CPU, CSR);
    const double *value = a->value, *b = (double *)job->x + band->first;
    const int32_t *start = a->start + band->first;
    size_t n = band->n, side = band->side;
    double *r = allocate(3 * n + 2 * side, sizeof *r), *q = r + n;
    double *p = q + n + side, *y = (double *)job->y + band->first, part = 0;
    for (size_t i = 0; i < n; i++)
        y[i] = 0, r[i] = p[i] = b[i], part += b[i] * b[i];
    double r_dot_r = band->add_up(part), goal = TOLERANCE * TOLERANCE * r_dot_r;
    int most = most_iterations(job), done = 0;
    for (; r_dot_r > goal && done < most; done++) {
        band->exchange(band, p);
        // do one iteration on a band
        part = 0;
        for (size_t i = 0; i < n; i++) {
            double sum = 0;
            for (int32_t k = start[i]; k < start[i + 1]; k++)
                sum += value[k] * p[a->column[k] - (ptrdiff_t)band->first];
            q[i] = sum, part += p[i] * sum;
        }
        double alpha = r_dot_r / band->add_up(part);
        part = 0;
#pragma omp simd reduction(+ : part)
        for (size_t i = 0; i < n; i++)
            y[i] += alpha * p[i], r[i] -= alpha * q[i], part += r[i] * r[i];
        double next = band->add_up(part), beta = next / r_dot_r;
        for (size_t i = 0; i < n; i++)
            p[i] = r[i] + beta * p[i];
        r_dot_r = next;
    }
    job->iterations = done;
    free(r);
}

static void exchange_nothing(const struct band *band, double *p)
{
    (void)band, (void)p;
}

static double alone(double part)
{
    return part;
}

void cpu_cg(struct job *job)
{
    solve_band(job, &(struct band){0, job->pattern.rows, side_of_grid(job),
                                   .exchange = exchange_nothing, alone});
}
