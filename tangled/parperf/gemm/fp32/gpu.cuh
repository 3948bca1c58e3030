// Tangled from the chapter sgemm; edit that.
// The FP32 product on the GPU, as a step of a longer call.
#pragma once
#include "parperf/core/call.cuh"
#include "parperf/gemm/fp32/product.h"

// Takes the working space, and returns `more` bytes of it.
char *pp_prepare(pp_call *, product *, size_t more);
void pp_multiply_biased(pp_call *, product); // K may be zero
// These are for straight factors, and at least one term.
void pp_multiply_chosen(pp_call *, const product &);
void pp_multiply_guarded(pp_call *, const product &);

inline double busiest_share(const pp_call *call, const product &g, size_t tall,
                            size_t wide, size_t together = 1)
{
    size_t tiles = tiles_in(g.M, tall) * tiles_in(g.N, wide);
    size_t wave = together * call->multiprocessors;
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
