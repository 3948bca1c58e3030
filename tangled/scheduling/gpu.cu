// Tangled from the chapter scheduling; edit that.
#include "harness/launch.cuh"
#include "scheduling/job.h"

static __global__ void cores(int *finish, const struct task *tasks, int n)
{
    __shared__ int core_of[1024], lowest[1024], now;
    int me = threadIdx.x, free_at = 0;
    core_of[me] = -1;
    if (me == 0)
        now = 0;
    __syncthreads();
    for (int i = 0; i < n; i++) {
        struct task task = tasks[i];
        int c = core_of[task.priority], start = now;
        __syncthreads();
        if (c < 0) {
            // let c be the lowest core that is free at the start
            lowest[me] = free_at <= start ? me : INT32_MAX;
            __syncthreads();
            for (int left = blockDim.x; left > 1; left = (left + 1) / 2) {
                if (me < left / 2)
                    lowest[me] = min(lowest[me], lowest[me + (left + 1) / 2]);
                __syncthreads();
            }
            c = lowest[0];
        }
        if (me == c) {
            core_of[task.priority] = c, now = start = max(start, free_at);
            finish[i] = free_at = start + task.duration;
        }
        __syncthreads();
    }
}

static __global__ void warp(int *finish, const struct task *tasks, int n)
{
    __shared__ int core_of[1024], free_at[1024];
    int lane = threadIdx.x, now = 0;
    for (int c = lane; c < 1024; c += 32)
        core_of[c] = -1, free_at[c] = 0;
    __syncwarp();
    for (int first = 0; first < n; first += 32) {
        struct task mine = tasks[min(first + lane, n - 1)];
        int answer = 0, count = min(32, n - first);
        for (int turn = 0; turn < count; turn++) {
            // dispatch the task of lane turn
            int p = __shfl_sync(~0U, mine.priority, turn), c = core_of[p];
            for (int from = 0; c < 0; from += 32) {
                int found =
                    __ffs((int)__ballot_sync(~0U, free_at[from + lane] <= now));
                c = found ? from + found - 1 : -1;
            }
            now = max(now, free_at[c]);
            __syncwarp();
            if (lane == turn)
                core_of[p] = c, free_at[c] = answer = now + mine.duration;
            __syncwarp();
        }
        if (lane < count)
            finish[first + lane] = answer;
    }
}

extern "C" void gpu_cores(struct job *job)
{
    cores<<<1, job->m>>>(job->gpu_finish, job->gpu_tasks, job->n);
}

extern "C" void gpu_warp(struct job *job)
{
    warp<<<1, 32>>>(job->gpu_finish, job->gpu_tasks, job->n);
}
