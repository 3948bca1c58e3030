// Tangled from the chapter operators; edit that.
#include "harness/order.h"
#include "operators/rows.h"
#include <math.h>

enum loop { WRITTEN_I = 1, WRITTEN_J, PRIVATE_I };

void cpu_original(struct job *job)
{
    // name the matrices
    size_t N = job->rows;
    float(*A)[WIDTH] = (void *)job->a, (*B)[WIDTH] = (void *)job->b;
    float accum = 0, tmpA;
    FOR (i, 0, N, WRITTEN_I) { // sequential
        accum = 0;
        FOR (j, 0, WIDTH, WRITTEN_J) { // sequential
            // advance one step along row i
            tmpA = A[i][j];
            accum = sqrtf(accum) + tmpA * tmpA;
            B[i][j] = accum;
        }
    }
    job->last = accum;
}

void cpu_interleaved(struct job *job)
{
    // name the matrices
    size_t N = job->rows;
    float(*A)[WIDTH] = (void *)job->a, (*B)[WIDTH] = (void *)job->b;
    float accum = 0, tmpA;
    for (size_t pair = 0; pair < N; pair += 2) {
        accum = 0;
        for (size_t j = 0; j < WIDTH; j++)
            for (size_t i = pair; i < smaller(pair + 2, N); i++) {
                // advance one step along row i
                tmpA = A[i][j];
                accum = sqrtf(accum) + tmpA * tmpA;
                B[i][j] = accum;
            }
    }
    job->last = accum;
}

static void privatized(struct job *job)
{
    // name the matrices
    size_t N = job->rows;
    float(*A)[WIDTH] = (void *)job->a, (*B)[WIDTH] = (void *)job->b;
    FOR (i, 0, N, PRIVATE_I) { // parallel
        // row i, with scalars of its own
        float accum = 0;
        for (size_t j = 0; j < WIDTH; j++) {
            float tmpA;
            // advance one step along row i
            tmpA = A[i][j];
            accum = sqrtf(accum) + tmpA * tmpA;
            B[i][j] = accum;
        }
        if (i == N - 1)
            job->last = accum;
    }
}

void cpu_private(struct job *job)
{
    // name the matrices
    size_t N = job->rows;
    float(*A)[WIDTH] = (void *)job->a, (*B)[WIDTH] = (void *)job->b;
#pragma omp parallel for
    for (size_t i = 0; i < N; i++) {
        // row i, with scalars of its own
        float accum = 0;
        for (size_t j = 0; j < WIDTH; j++) {
            float tmpA;
            // advance one step along row i
            tmpA = A[i][j];
            accum = sqrtf(accum) + tmpA * tmpA;
            B[i][j] = accum;
        }
        if (i == N - 1)
            job->last = accum;
    }
}

void cpu_reordered(struct job *job)
{
    run_reordered(privatized, job);
}

void cpu_broken(struct job *job)
{
    run_reordered(cpu_original, job);
}
