// Tangled from the chapter stencil; edit that.
#include "stencil/job.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PERIOD = 251 };

float start_at(const struct job *job, size_t y, size_t x)
{
    if (job->shapes) { // a ring and a bar
        double u = (double)x / (double)job->n, v = (double)y / (double)job->n;
        bool ring = fabs(hypot(u - 0.36, v - 0.42) - 0.2) < 0.05;
        return (float)(ring || (fabs(u - 0.76) < 0.07 && fabs(v - 0.6) < 0.28));
    }
    uint64_t bits = random_at(job->key, y % PERIOD * PERIOD + x % PERIOD);
    return (float)(bits >> 40) * 0x1p-23F - 1;
}

void solve_in_doubles(struct job *job)
{
    size_t n = job->n, margin = job->steps + 1, least = 2 * margin + PERIOD;
    size_t m = n > least && !job->shapes ? least + (n - least) % PERIOD : n;
    for (size_t i = 0; i < n; i++)
        job->twin[i] = m == n || i < margin ? i
                       : i >= n - margin    ? i - (n - m)
                                            : margin + (i - margin) % PERIOD;
    double *u = allocate(m * m, sizeof *u), *v = allocate(m * m, sizeof *v);
    for (size_t y = 0; y < m; y++)
        for (size_t x = 0; x < m; x++)
            u[y * m + x] = v[y * m + x] = start_at(job, y, x);
    for (size_t step = 0; step < job->steps; step++) {
#pragma omp parallel for if (m > 200)
        for (size_t y = 1; y < m - 1; y++)
            for (size_t i = y * m + 1; i < y * m + m - 1; i++)
                v[i] = u[i] + RATE * (u[i - m] + u[i + m] + u[i - 1] +
                                      u[i + 1] - 4 * u[i]);
        double *old = u;
        u = v, v = old;
    }
    job->expected = u, job->side = m;
    free(v);
}

struct verdict check_piece(const struct job *job, const struct piece *p)
{
    double worst = 0, bound = 5 * 0x1p-24 * (double)job->steps;
    size_t first = SIZE_MAX, n = job->n;
#pragma omp parallel for reduction(max : worst) reduction(min : first)
    for (ptrdiff_t y = p->top; y < p->top + p->rows; y++) {
        const double *due = job->expected + job->twin[p->y + y] * job->side;
        for (ptrdiff_t x = p->left; x < p->left + p->columns; x++) {
            double error =
                fabs(p->now[y * p->g.columns + x] - due[job->twin[p->x + x]]);
            worst = error > worst ? error : worst;
            if (!(error <= bound))
                first = smaller(first, (p->y + y) * n + p->x + x);
        }
    }
    struct verdict v = {.right = first == SIZE_MAX, .error = worst};
    size_t y = first / n, x = first % n;
    if (!v.right)
        snprintf(v.why, sizeof v.why, "cell [%zu][%zu] is %.9g, not %.9g", y, x,
                 p->now[(y - p->y) * p->g.columns + x - p->x],
                 job->expected[job->twin[y] * job->side + job->twin[x]]);
    return v;
}
