// Tangled from the chapter tsp; edit that.
#include "tsp/search/warp.cuh"
// The walker needs the lanes to be defined.
#include "tsp/search/tour_walker.h"

constexpr size_t WALKERS = 16; // on each multiprocessor, if they fit

static __global__ void walkers(struct crowd crowd, struct round round)
{
    extern __shared__ uint16_t memory[];
    take_turn(crowd, blockIdx.x, round, memory);
}

static void on_gpu(struct crowd *host, struct round round)
{
    size_t n = host->map.n, count = host->walkers;
    size_t lengths = 8 * count, costs = 4 * n * n, tours = 2 * count * n;
    size_t nears = 2 * n * NEAREST;
    struct crowd gpu = *host;
    gpu.lengths = (int64_t *)gpu_scratch(lengths + costs + tours + nears);
    gpu.map.cost = (int32_t *)(gpu.lengths + count);
    gpu.tours = (uint16_t *)(gpu.map.cost + n * n);
    gpu.map.near = gpu.tours + count * n;
    if (round.number == 0) {
        gpu_upload(gpu.map.cost, host->map.cost, costs);
        gpu_upload(gpu.map.near, host->map.near, nears);
    } else {
        gpu_upload(gpu.lengths, host->lengths, lengths);
        gpu_upload(gpu.tours, host->tours, tours);
    }
    walkers<<<count, 32, 8 * n>>>(gpu, round);
    gpu_download(host->lengths, gpu.lengths, lengths);
    gpu_download(host->tours, gpu.tours, tours);
}

extern "C" void gpu_search(struct job *job)
{
    const cudaDeviceProp &gpu = gpu_properties();
    size_t fit = gpu.sharedMemPerBlockOptin / (8 * (size_t)job->n + 1024);
    int each = (int)smaller(fit, WALKERS);
    int count = only_checking() ? 2 : each * gpu.multiProcessorCount;
    if (job->table)
        search(job, count, on_gpu);
    else
        gpu_search_in_pieces(job);
}
