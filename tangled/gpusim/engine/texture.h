// Tangled from the chapter sim-memory; edit that.
// What a handle to a texture or a surface stands for.
#pragma once
#include "gpusim/engine/request.h"

enum edge { WRAP_ROUND, CLAMP_TO_EDGE, MIRROR, BORDER }; // in CUDA's order

struct texture {
    uint64_t address;
    size_t pitch;     // from row to row; layers and slices are whole rows
    uint32_t size[3]; // in texels, at least 1; the last may count layers
    const struct type *type; // of a channel
    int channels;
    bool is_surface;
    bool unit_coordinates; // they run from 0 to 1
    bool unit_values;      // integers are read as fractions
    bool blends;
    enum edge edges[3];
    uint32_t border[4];
};
