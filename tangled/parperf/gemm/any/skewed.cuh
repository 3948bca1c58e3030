// Tangled from the chapter any-shape; edit that.
// Slices of floats in shared memory, as they lay in global memory.
#pragma once
#include "parperf/gemm/any/pieces.cuh"
#include "parperf/gemm/any/thirds.cuh"
#include "parperf/ptx/async_copy.cuh"
#include "parperf/ptx/matrices.cuh"

template <int LINES> // in whichever layout needs more
constexpr int bytes_of_slice = 4 * (LINES < 64 ? SLICE * (LINES + 8)
                                               : LINES * (SLICE + 4));

static __device__ inline int skew_of(const float *row)
{
    return (int)((uintptr_t)row / 4 % 4);
}

static __device__ inline void copy_some(unsigned to, const float *from,
                                        int floats)
{
#pragma unroll
    for (int e = 0; e < 4; e++)
        copy_async<4>(to + 4 * e, from + e, e >= floats);
}

template <int ROWS, int LENGTH, int PITCH>
__device__ void copy_rows(unsigned to, const float *corner, size_t pitch,
                          int rows, int length)
{
    constexpr int ACROSS = LENGTH / 4, DOWN = 128 / ACROSS;
    int t = (int)(threadIdx.x % 128);
    asm volatile("" : "+r"(t)); // or all that follows is kept in registers
    __builtin_assume(t >= 0);
    int row = t / ACROSS, at = t % ACROSS * 4;
    const float *from = corner + row * pitch;
    int left = min(length, LENGTH) + skew_of(from) - at; // floats
    from += at - skew_of(from);
    if (left <= 0 || left >= 4)
#pragma unroll
        for (int r = 0; r < ROWS; r += DOWN, move_on(from, DOWN * pitch))
            copy_async<16>(to + 4 * ((row + r) * PITCH + at), from,
                           left <= 0 || r >= rows - row);
    // copy the last few floats of row t
    from = corner + t * pitch;
    int span = min(length, LENGTH) + skew_of(from), whole = span & ~3;
    if (t < ROWS && span > whole)
        copy_some(to + 4 * (t * PITCH + whole), from + (whole - skew_of(from)),
                  t < rows ? span - whole : 0);
    if (t < ROWS && span <= LENGTH && skew_of(from)) // its readers go this far
        copy_async<16>(to + 4 * (t * PITCH + LENGTH), corner - skew_of(corner),
                       true);
}

template <int LINES>
__device__ void fetch_slice(unsigned to, const factor &f, unsigned line,
                            unsigned k, unsigned end)
{
    const float *corner = f.at(line, k);
    int lines = (int)(f.lines - line), terms = (int)(end - k);
    if (f.term_step == 1)
        copy_rows<LINES, SLICE, SLICE + 4>(to, corner, f.line_step, lines,
                                           terms);
    else
        copy_rows<SLICE, LINES, LINES + 8>(to, corner, f.term_step, terms,
                                           lines);
}

struct strip {
    unsigned third[3][8]; // a lane's operands for two instructions
};

template <int LINES>
__device__ strip cut_strip(const float *slice, const factor &f, int first)
{
    int line = (int)(threadIdx.x % 32 / 4), k = (int)(threadIdx.x % 4);
    float x[16];
    auto read = [&](int skew, int down, int along) {
        const float *from = slice + ((first + line) * down + k * along + skew);
        for (int e = 0; e < 16; e++)
            x[e] = from[e / 2 % 2 * 8 * down + (e / 4 * 8 + e % 2 * 4) * along];
    };
    if (f.term_step == 1)
        read(skew_of(f.at(line, 0)), SLICE + 4, 1);
    else
        read(skew_of(f.at(0, k)), 1, LINES + 8);
    strip s;
    for (size_t e = 0; e < 8; e++)
        cut_in_three(x[2 * e], x[2 * e + 1], s.third[HIGH][e],
                     s.third[MIDDLE][e], s.third[LOW][e]);
    return s;
}
