// Tangled from the chapter sim-memory; edit that.
// Copies in the background, and the barriers that count them.
#pragma once
#include "gpusim/engine/request.h"

// Copies up to 16 bytes a lane. Of the lane's bytes in global memory, only the
// first `existing[l]` are touched; the rest are read as zeros.
void relay(AT_WARP, struct request *from, struct request *to,
           const uint32_t *existing);
struct mbarrier *find_mbarrier(AT_LANE, uint64_t address);
void count_bytes(struct warp *, struct mbarrier *, int64_t more_to_come);

// What cuTensorMapEncodeTiled stores in a CUtensorMap.
struct tensor_map {
    uint64_t magic, address, strides[5];
    uint32_t last[5]; // each size, less one
    uint16_t box[5];
    uint8_t rank, element, swizzle; // the second and third in bytes
};
#define TENSOR_MAP_MAGIC 0x70616d726f736e65U

// Where a byte of shared memory goes, when rows of `width` bytes are swizzled.
static inline uint64_t swizzled(uint64_t address, unsigned width)
{
    return address ^ (address >> 7 & (width / 16 - 1)) << 4;
}

// The same shared address in another block of the cluster.
static inline uint64_t in_block(uint64_t address, unsigned rank)
{
    return (address & ~(31ULL << RANK_SHIFT)) | (rank + 1ULL) << RANK_SHIFT;
}
