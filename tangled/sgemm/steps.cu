// Tangled from chapters/15-sgemm.nw; edit that file.
#include "sgemm/plans.cuh"

struct unpadded : staged {
    static constexpr int PAD = 0;
};

// clang-format off
extern "C" {
void gpu_unpadded(job *j) { follow<unpadded>(j); }
void gpu_staged(job *j) { follow<staged>(j); }
void gpu_warp_tiles(job *j) { follow<warp_tiles>(j); }
void gpu_long_patches(job *j) { follow<long_patches>(j); }
void gpu_spread(job *j) { follow<spread>(j); }
void gpu_snaking(job *j) { follow<snaking>(j); }
void gpu_banded(job *j) { follow<banded>(j); }
void gpu_wide_stores(job *j) { follow<wide_stores>(j); }
void gpu_chosen(job *j) { multiply_chosen(j); }
}
