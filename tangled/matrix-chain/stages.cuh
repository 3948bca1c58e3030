// Tangled from the chapter matrix-chain; edit that.
// Running a chain's three stages.
#pragma once
#include "harness/launch.cuh"
#include "matrix-chain/job.h"

template <typename Stage>
void run_stage(struct job *job, int number, Stage stage)
{
    if (number == 1 && job->from_host)
        upload_inputs(job);
    if (job->timed_stage == number)
        gpu_start();
    stage();
    if (job->timed_stage == number)
        claim_seconds(gpu_stop());
    if (number == 3 && job->from_host)
        download_outputs(job);
}

static __device__ inline int element(const int *matrix, int rows, int columns,
                                     int i, int j)
{
    return matrix && i < rows && j < columns ? matrix[i * columns + j] : 0;
}
