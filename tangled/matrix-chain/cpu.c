// Tangled from chapters/14-matrix-chain.nw; edit that file.
#include "matrix-chain/job.h"

void cpu_serial(struct job *job)
{
    size_t p = job->p, q = job->q, r = job->r, s = job->s;
    struct matrices m = job->host;
    for (size_t i = 0; i < p; i++) {
        int t[LARGEST] = {0}; // one row of T
        for (size_t k = 0; k < q; k++) {
            int sum = m.a[i * q + k] + m.b[k * p + i];
            for (size_t j = 0; j < r; j++)
                t[j] += sum * m.c[k * r + j];
        }
        for (size_t j = 0; j < s; j++) {
            int x = 0;
            for (size_t k = 0; k < r; k++)
                x += t[k] * m.d[j * r + k];
            m.x[i * s + j] = x;
        }
    }
}
