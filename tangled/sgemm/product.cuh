// Tangled from chapters/15-sgemm.nw; edit that file.
// The fastest FP32 product, for other chapters to call.
#pragma once
#include "harness/launch.cuh"
#include "matmul/product.h"

struct product {
    float *c;
    const float *a, *b;
    unsigned m, n, p;
    float one = 1;
    const unsigned *wanted; // NULL, or a flag in the GPU's memory

    product(const job *j, const unsigned *flag = NULL)
        : c(j->gpu_c), a(j->gpu_a), b(j->gpu_b), m(j->m), n(j->n), p(j->p),
          wanted(flag)
    {
    }
};

void multiply_chosen(const product &);
void multiply_guarded(const product &);

inline double busiest_share(size_t m, size_t p, size_t tall, size_t wide,
                            size_t together = 1)
{
    size_t tiles = tiles_in(m, tall) * tiles_in(p, wide);
    size_t wave = together * gpu_properties().multiProcessorCount;
    return (double)(tiles_in(tiles, wave) * together * tall * wide);
}

// The column x and the row y of tile number t.
static __device__ inline uint2 tile_in_bands(unsigned t, unsigned down,
                                             unsigned across, unsigned band)
{
    band = min(band, down);
    unsigned top = t / (band * across) * band, rest = t - top * across;
    unsigned height = min(band, down - top);
    return make_uint2(rest / height, top + rest % height);
}
