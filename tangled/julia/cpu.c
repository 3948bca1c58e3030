// Tangled from the chapter julia; edit that.
#include "julia/escape.h"
#include "julia/job.h"

void cpu_serial(struct job *job)
{
    for (size_t y = 0; y < job->d; y++)
        for (size_t x = 0; x < job->d; x++)
            job->mask[x + y * job->d] = survives(x, y, job->d);
}

void cpu_threads(struct job *job)
{
#pragma omp parallel for schedule(dynamic)
    for (size_t y = 0; y < job->d; y++)
        for (size_t x = 0; x < job->d; x++)
            job->mask[x + y * job->d] = survives(x, y, job->d);
}

void cpu_doubles(struct job *job)
{
    size_t d = job->d;
    double h = (double)(d >> 1);
#pragma omp parallel for schedule(dynamic)
    for (size_t y = 0; y < d; y++)
        for (size_t x = 0; x < d; x++) {
            double a = 1.5 * (h - x) / h, b = 1.5 * (h - y) / h;
            // set the pixel, by plain arithmetic on a and b
            int step = 0;
            for (; step < LIMIT; step++) {
                __typeof__(a) re = -0.8, im = 0.156;
                __typeof__(a) next_a = (a * a - b * b) + re;
                b = 2 * a * b + im;
                a = next_a;
                if (a * a + b * b > 1000)
                    break;
            }
            job->mask[x + y * d] = step == LIMIT;
        }
}
