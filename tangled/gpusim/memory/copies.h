// Tangled from the chapter sim-memory; edit that.
// Copies that are still on their way, and the barriers that count them.
#pragma once
#include "gpusim/memory/request.h"

struct copy {
    const struct instruction *by;
    struct warp *warp;
    uint64_t to;
    uint32_t lane, bytes, group;
    struct payload payload;
};

struct copies {
    struct copy *list;
    size_t count;
    uint32_t committed[32];
};

struct mbarrier {
    uint64_t address;
    int64_t expected, pending, bytes, phase;
    knowledge gathered, released;
    struct copies copies;
};

void start_copy(struct copies *, struct copy);
void finish_copy(const struct copy *);
void finish_groups(struct warp *, lanes, int64_t groups_left); // -1 for all
void drop_copies(struct block *);
struct mbarrier *find_mbarrier(AT_LANE, const struct operand *);

// What cuTensorMapEncodeTiled stores in a CUtensorMap.
struct tensor_map {
    uint64_t magic, address, strides[5];
    uint32_t sizes[5];
    uint16_t box[5];
    uint8_t rank, element, swizzle; // the second and third in bytes
};
#define TENSOR_MAP_MAGIC 0x70616d726f736e65U

// Where a byte of shared memory goes, when rows of `width` bytes are swizzled.
static inline uint64_t swizzled(uint64_t address, unsigned width)
{
    return address ^ (address >> 7 & (width / 16 - 1)) << 4;
}
