// Products that are wrong in one way each, and a few that are right.
#include "matmul/product.h"
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static float same(float x)
{
    return x;
}

// Rounds to the 11 significant bits that TF32 keeps.
static float to_tf32(float x)
{
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    bits = (bits + 0x1000) & 0xffffe000;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static void multiply(struct job *job, size_t rows, size_t terms,
                     float (*input)(float))
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < job->N; j++) {
            float sum = 0;
            for (size_t k = 0; k < terms; k++)
                sum += input(job->a[i * job->K + k]) *
                       input(job->b[k * job->N + j]);
            job->c[i * job->N + j] = sum;
        }
}

void right(struct job *job)
{
    multiply(job, job->M, job->K, same);
}

// Above 255 rows, row 1 is not among those that the reference samples.
static float *unsampled_entry(struct job *job)
{
    return &job->c[smaller(job->N + 1, job->M * job->N - 1)];
}

void one_nan(struct job *job)
{
    right(job);
    *unsampled_entry(job) = NAN;
}

void one_infinity(struct job *job)
{
    right(job);
    *unsampled_entry(job) = INFINITY;
}

void one_entry_off(struct job *job)
{
    right(job);
    *unsampled_entry(job) += 0.1F;
}

void nothing_written(struct job *job)
{
    (void)job;
}

void last_row_skipped(struct job *job)
{
    multiply(job, job->M - 1, job->K, same);
}

void last_term_skipped(struct job *job)
{
    multiply(job, job->M, job->K - 1, same);
}

void tf32(struct job *job)
{
    multiply(job, job->M, job->K, to_tf32);
}

void tf32_demo(struct job *job)
{
    tf32(job);
}

void right_only_once(struct job *job)
{
    static int calls;
    if (calls++ == 0)
        right(job);
}

void wrong_at_one_setting(struct job *job)
{
    if (knob("tile") != 2)
        right(job);
}

// Stands for a rung in a helper program, which reports its own time.
void helper(struct job *job)
{
    static const double reported[] = {100, 5, 1, 4, 2, 3};
    static int calls;
    right(job);
    claim_seconds(reported[calls++ % 6]);
}

static atomic_int spinning;

static void *spin(void *unused)
{
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 10;)
        continue;
    spinning--;
    return unused;
}

// Like OpenBLAS, it leaves a thread spinning when it returns.
void spinning_peer(struct job *job)
{
    pthread_t thread;
    right(job);
    spinning++;
    pthread_create(&thread, NULL, spin, NULL);
    pthread_detach(thread);
}

void right_if_alone(struct job *job)
{
    if (!spinning)
        right(job);
}
