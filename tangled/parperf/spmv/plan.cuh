// Tangled from the chapter sparse; edit that.
// A matrix in slices, and the chunks of its long rows.
#pragma once
#include "parperf/spmv/product.cuh"

struct __align__(16) slice
{
    int32_t first;             // the place of its values, and of its columns
    unsigned leaders, shifted; // a bit for each row
    int32_t base;              // or WIDE, if the columns have 32 bits
};

constexpr int32_t WIDE = INT32_MIN;
constexpr uint8_t ABSENT = 255; // the length of a row that is not in its slice

struct __align__(16) chunk
{
    int32_t row, begin, end;
    int32_t in_row; // how many the row has, if this is its first, or else 0
};

template <typename T> struct plan {
    size_t slice_count;
    int *chunk_count;
    chunk *chunks;
    slice *slices;
    uint8_t *lengths;
    T *values;
    int32_t *columns;
};

template <typename T> plan<T> plan_at(const void *memory, const pp_sparse *a)
{
    char *at = (char *)memory;
    plan_layout l = layout_of_plan(a);
    return {tiles_in(a->rows, 32),       (int *)at,
            (chunk *)(at + l.chunks),    (slice *)(at + l.slices),
            (uint8_t *)(at + l.lengths), (T *)(at + l.values),
            (int32_t *)(at + l.columns)};
}

// The number of rows that add 1, up to this lane's.
static __device__ int shift_of_lane(unsigned shifted)
{
    return __popc(shifted & ((2U << threadIdx.x % 32) - 1));
}
