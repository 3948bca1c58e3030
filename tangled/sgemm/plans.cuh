// Tangled from chapters/15-sgemm.nw; edit that file.
// The choices of each pipelined rung.
#pragma once
#include "sgemm/pipelined.cuh"

struct staged {
    static constexpr int DEPTH = 16, STAGES = 3; // terms in a step; buffers
    static constexpr int ROWS = 8, COLUMNS = 8;  // of a thread's patch
    static constexpr int LANES_DOWN = 2;         // rows of patches in a warp
    static constexpr int WARPS_DOWN = 8, WARPS_ACROSS = 1; // in a block
    static constexpr int BLOCKS = 2; // on a multiprocessor
    static constexpr int PAD = 4;    // spare floats in a row of A's slice
    static constexpr int SQUARES = 0, SPREAD = 1, SNAKE = 0;
    static constexpr int BAND = 1, STORE = 1;
};

struct warp_tiles : staged {
    static constexpr int LANES_DOWN = 4, WARPS_DOWN = 4, WARPS_ACROSS = 2;
    static constexpr int SQUARES = 1;
};

struct long_patches : warp_tiles {
    static constexpr int COLUMNS = 16, WARPS_ACROSS = 1;
};

struct spread : long_patches {
    static constexpr int SPREAD = DEPTH - 2;
};

struct snaking : spread {
    static constexpr int SNAKE = 1;
};

struct banded : snaking {
    static constexpr int BAND = 16;
};

struct wide_stores : banded {
    static constexpr int STORE = 4;
};

template <int DOWN, int ACROSS, int PATCH_ROWS, int PATCH_COLUMNS, int TERMS,
          int RING, int FIT, int OVER>
struct variant : wide_stores {
    static constexpr int WARPS_DOWN = DOWN, WARPS_ACROSS = ACROSS;
    static constexpr int ROWS = PATCH_ROWS, COLUMNS = PATCH_COLUMNS;
    static constexpr int DEPTH = TERMS, STAGES = RING;
    static constexpr int BLOCKS = FIT, SPREAD = OVER;
};
struct full_tile : wide_stores {
    static constexpr int SQUARES = 0;
};
using half_tile = variant<2, 2, 8, 8, 16, 4, 3, 12>;
using small_tile = variant<2, 2, 4, 4, 16, 4, 4, 12>;

// These are compiled once, in chosen.cu.
extern template void follow<full_tile>(const product &);
extern template void follow<half_tile>(const product &);
extern template void follow<small_tile>(const product &);
