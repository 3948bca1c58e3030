// Tangled from the chapter tsp; edit that.
#include "tsp/search/warp.cuh"
// The walker needs the lanes to be defined.
#include "tsp/search/piece_walker.h"

static __global__ void piece_walkers(struct pieces pieces, struct round round)
{
    __shared__ uint32_t memory[4 * PIECE];
    take_turn(pieces, blockIdx.x, round, memory);
}

static void on_gpu(struct pieces *host, struct round round)
{
    size_t n = host->all.n, count = host->walkers;
    size_t changes = 8 * count, points = 24 * n, nears = 4 * n * NEAREST;
    size_t tours = 4 * count * PIECE;
    struct pieces gpu = *host;
    gpu.changes = (int64_t *)gpu_scratch(changes + points + nears + tours);
    gpu.all.points = (double *)(gpu.changes + count);
    gpu.all.near = (uint32_t *)(gpu.all.points + 3 * n);
    gpu.tours = gpu.all.near + n * NEAREST;
    gpu_upload(gpu.all.points, host->all.points, points);
    gpu_upload(gpu.all.near, host->all.near, nears);
    gpu_fill(gpu.tours, 0, tours); // a short piece leaves some of its room
    piece_walkers<<<count, 32>>>(gpu, round);
    gpu_download(host->changes, gpu.changes, changes);
    gpu_download(host->tours, gpu.tours, tours);
}

extern "C" void gpu_search_in_pieces(struct job *job)
{
    int walkers = 2 * gpu_properties().multiProcessorCount;
    search_in_pieces(job, walkers, on_gpu);
}
