// Tangled from the chapter masked-matmul; edit that.
#include "masked-matmul/job.h"

void cpu_plain(struct job *job)
{
    const struct arrays h = on_host(job);
#pragma omp parallel for
    for (size_t i = 0; i < h.m; i++)
        for (size_t r = 0; r < h.k; r++)
            for (size_t c = 0; c < h.k; c++) {
                float sum = 0;
                for (size_t q = 0; q < h.n; q++)
                    sum += h.a[r * h.n + q] * h.b[q * h.k + c] *
                           (float)(h.x[i * h.n + q] != 0);
                h.y[(i * h.k + r) * h.k + c] = sum;
            }
}

enum { T = 4 };

void cpu_strips(struct job *job)
{
    const struct arrays h = on_host(job);
#pragma omp parallel for
    for (size_t i0 = 0; i0 < h.m; i0 += T)
        for (size_t r = 0; r < h.k; r++)
            for (size_t c = 0; c < h.k; c++) {
                // sum a strip of T rows
                float sums[T] = {0};
                for (size_t q = 0; q < h.n; q++) {
                    float ab = h.a[r * h.n + q] * h.b[q * h.k + c];
                    for (size_t t = 0; t < T; t++) {
                        size_t i = smaller(i0 + t, h.m - 1);
                        sums[t] += ab * (float)(h.x[i * h.n + q] != 0);
                    }
                }
                for (size_t t = 0; t < T && i0 + t < h.m; t++)
                    h.y[((i0 + t) * h.k + r) * h.k + c] = sums[t];
            }
}
