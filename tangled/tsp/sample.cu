// Tangled from the chapter tsp; edit that.
#include "harness/launch.cuh"
#include "tsp/job.h"
#include <string.h>

constexpr int NOBODY = INT32_MAX; // above every thread's number

struct xorwow {
    uint32_t x[5], counter;
};

static __device__ xorwow start_stream(uint64_t key, uint64_t thread)
{
    xorwow s;
    for (int i = 0; i < 5; i++)
        s.x[i] = (uint32_t)random_at(key, 5 * thread + i);
    s.counter = 0;
    return s;
}

static __device__ inline uint32_t draw(xorwow *s)
{
    uint32_t t = s->x[0] ^ s->x[0] >> 2, v = s->x[4];
    for (int i = 0; i < 4; i++)
        s->x[i] = s->x[i + 1];
    s->x[4] = (v ^ v << 4) ^ (t ^ t << 1);
    return s->x[4] + (s->counter += 362437);
}

template <int ROOM, bool SHARED, bool RACE>
__global__ void __launch_bounds__(1024)
    sample(int *records, const float *table, int n, uint64_t trials,
           uint64_t key)
{
    extern __shared__ float copy[];
    __shared__ int shortest, winner, done;
    n = ROOM == 11 ? 11 : n; // the task's size is a constant
    // start the block, and copy the table if it is to be shared
    if (threadIdx.x == 0)
        shortest = INT32_MAX, winner = NOBODY, done = 0;
    for (int e = threadIdx.x; SHARED && e < n * n; e += blockDim.x)
        copy[e] = table[e];
    table = SHARED ? copy : table;
    __syncthreads();
    // run this thread's trials, keeping the best and its tour
    uint64_t me = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
    xorwow state = start_stream(key, me);
    int p[ROOM] = {}, tour[ROOM] = {}, mine = 0;
    float best = INFINITY;
    for (uint64_t t = me; t < trials; t += (uint64_t)gridDim.x * blockDim.x) {
        // make a random tour p, and find its length
        for (int l = 0; l < n; l++)
            p[l] = l;
        for (int l = 1; l < n - 1; l++) {
            int other = l + (int)(draw(&state) % (n - l)), city = p[other];
            p[other] = p[l], p[l] = city;
        }
        float length = table[p[n - 1] * n + p[0]];
        for (int l = 1; l < n; l++)
            length += table[p[l - 1] * n + p[l]];
        if (length < best) {
            best = length;
            for (int l = 0; l < n; l++)
                tour[l] = p[l];
        }
        mine++;
    }
    atomicAdd(&done, mine);
    atomicMin(&shortest, __float_as_int(best));
    __syncthreads();
    // elect a winner from the threads that hold the shortest
    if (__float_as_int(best) == shortest) {
        if (RACE)
            atomicCAS(&winner, NOBODY, (int)threadIdx.x);
        else
            atomicMin(&winner, (int)threadIdx.x);
    }
    __syncthreads();
    // let the winner write the block's record
    if ((int)threadIdx.x == winner) {
        int *record = records + (size_t)blockIdx.x * (n + 2);
        record[0] = shortest, record[1] = done;
        for (int l = 0; l < n && mine > 0; l++)
            record[2 + l] = tour[l];
    }
}

template <bool SHARED, bool RACE = false> static void launch(struct job *job)
{
    size_t n = job->n, block = knob("block"), bytes = n * n * sizeof(float);
    size_t grid = smaller(knob("grid"), tiles_in(job->trials, block));
    size_t record_bytes = grid * (n + 2) * sizeof(int);
    float *table = (float *)gpu_scratch(bytes + record_bytes);
    int *records = (int *)(job->buffer + n * n), *best = records;
    auto kernel =
        n == 11 ? sample<11, SHARED, RACE> : sample<MOST_SAMPLED, SHARED, RACE>;
    gpu_upload(table, job->buffer, bytes);
    kernel<<<grid, block, SHARED ? bytes : 0>>>(
        (int *)(table + n * n), table, n, job->trials, scramble(job->seed));
    gpu_download(records, table + n * n, record_bytes);
    for (int *r = records; r < records + grid * (n + 2); r += n + 2) {
        best = r[0] < best[0] ? r : best;
        job->done += (uint32_t)r[1];
    }
    float length = 0;
    memcpy(&length, best, sizeof length);
    job->length = length;
    for (size_t l = 0; l < n; l++)
        job->tour[l] = best[2 + l];
    // ask CUDA how many of these blocks a multiprocessor holds
    if (job->asking) {
        cudaFuncAttributes attributes = {};
        int resident = 0;
        CUDA(cudaFuncGetAttributes(&attributes, kernel));
        CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &resident, kernel, block, SHARED ? bytes : 0));
        job->registers = attributes.numRegs, job->resident = resident;
        job->slots = resident * gpu_properties().multiProcessorCount;
    }
}

// clang-format off
extern "C" {
void gpu_plain(struct job *job) { launch<false>(job); }
void gpu_pinned(struct job *job) { launch<false>(job); }
void gpu_shared(struct job *job) { launch<true>(job); }
void gpu_published(struct job *job) { launch<true>(job); }
void gpu_raced(struct job *job) { launch<true, true>(job); }
}
