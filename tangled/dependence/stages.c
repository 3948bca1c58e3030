// Tangled from the chapter dependence; edit that.
#include "dependence/job.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

void cpu_original(struct job *job)
{
    // name the sizes and the arrays
    size_t N = job->n, M = job->m;
    float(*B)[M + 1] = (void *)job->b, (*C)[M + 1] = (void *)job->c;
    float *A = job->a;
    FOR (i, 0, N, WRITTEN_I) {                    // sequential
        A[0] = i + 1;                             // S1
        FOR (k, 1, 2 * M, WRITTEN_K)              // sequential
            A[k] = sqrtf(A[k - 1] * i * k);       // S2
        FOR (j, 0, M, WRITTEN_J) {                // sequential
            B[i + 1][j + 1] = B[i][j] * A[2 * j]; // S3
            C[i][j + 1] = C[i][j] * A[2 * j + 1]; // S4
        }
    }
}

void cpu_private(struct job *job)
{
    // name the sizes and the arrays
    size_t N = job->n, M = job->m;
    float(*B)[M + 1] = (void *)job->b, (*C)[M + 1] = (void *)job->c;
    for (size_t i = 0; i < N; i++) {
        float *A = allocate(2 * M, sizeof *A);
        A[0] = i + 1;
        for (size_t k = 1; k < 2 * M; k++)
            A[k] = sqrtf(A[k - 1] * i * k);
        for (size_t j = 0; j < M; j++) {
            B[i + 1][j + 1] = B[i][j] * A[2 * j];
            C[i][j + 1] = C[i][j] * A[2 * j + 1];
        }
        if (i == N - 1)
            memcpy(job->a, A, 2 * M * sizeof *A);
        free(A);
    }
}

void cpu_distributed(struct job *job)
{
    // name the sizes and the arrays
    size_t N = job->n, M = job->m;
    float(*B)[M + 1] = (void *)job->b, (*C)[M + 1] = (void *)job->c;
    // expand A
    float(*A)[2 * M] = (void *)job->expanded;
    // the first two nests
    FOR (i, 0, N, FIRST_I) // parallel
        A[i][0] = i + 1;
    FOR (i, 0, N, SECOND_I)         // parallel
        FOR (k, 1, 2 * M, SECOND_K) // sequential
            A[i][k] = sqrtf(A[i][k - 1] * i * k);
    FOR (i, 0, N, THIRD_I)       // sequential
        FOR (j, 0, M, THIRD_J) { // sequential
            // S3 and S4
            B[i + 1][j + 1] = B[i][j] * A[i][2 * j];
            C[i][j + 1] = C[i][j] * A[i][2 * j + 1];
        }
    // keep the last row of A
    memcpy(job->a, A[N - 1], 2 * M * sizeof(float));
}

void cpu_interchanged(struct job *job)
{
    // name the sizes and the arrays
    size_t N = job->n, M = job->m;
    float(*B)[M + 1] = (void *)job->b, (*C)[M + 1] = (void *)job->c;
    // expand A
    float(*A)[2 * M] = (void *)job->expanded;
    // the first two nests
    FOR (i, 0, N, FIRST_I) // parallel
        A[i][0] = i + 1;
    FOR (i, 0, N, SECOND_I)         // parallel
        FOR (k, 1, 2 * M, SECOND_K) // sequential
            A[i][k] = sqrtf(A[i][k - 1] * i * k);
    // the third nest, interchanged
    FOR (j, 0, M, SWAPPED_J)       // sequential
        FOR (i, 0, N, SWAPPED_I) { // parallel
            // S3 and S4
            B[i + 1][j + 1] = B[i][j] * A[i][2 * j];
            C[i][j + 1] = C[i][j] * A[i][2 * j + 1];
        }
    // keep the last row of A
    memcpy(job->a, A[N - 1], 2 * M * sizeof(float));
}

void cpu_parallel(struct job *job)
{
    // name the sizes and the arrays
    size_t N = job->n, M = job->m;
    float(*B)[M + 1] = (void *)job->b, (*C)[M + 1] = (void *)job->c;
    // expand A
    float(*A)[2 * M] = (void *)job->expanded;
#pragma omp parallel for
    for (size_t i = 0; i < N; i++)
        A[i][0] = i + 1;
#pragma omp parallel for
    for (size_t i = 0; i < N; i++)
        for (size_t k = 1; k < 2 * M; k++)
            A[i][k] = sqrtf(A[i][k - 1] * i * k);
    for (size_t j = 0; j < M; j++) {
#pragma omp parallel for
        for (size_t i = 0; i < N; i++) {
            // S3 and S4
            B[i + 1][j + 1] = B[i][j] * A[i][2 * j];
            C[i][j + 1] = C[i][j] * A[i][2 * j + 1];
        }
    }
    // keep the last row of A
    memcpy(job->a, A[N - 1], 2 * M * sizeof(float));
}

void cpu_reordered(struct job *job)
{
    int loop = knob("loop");
    if (loop <= WRITTEN_J)
        run_reordered(cpu_original, job);
    else
        run_reordered(loop <= THIRD_J ? cpu_distributed : cpu_interchanged,
                      job);
}

void cpu_broken(struct job *job)
{
    cpu_reordered(job);
}
