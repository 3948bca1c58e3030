// Tangled from the chapter any-shape; edit that.
// Small tiles in FP32, from factors in either layout.
#include "parperf/gemm/any/pieces.cuh"
#include "parperf/gemm/fp32/plans.cuh"
#include "parperf/ptx/async_copy.cuh"
#include <algorithm>

using slice_line = float[SLICE + 4]; // padded against bank conflicts

template <int R, int C, int DOWN, int OVER, int RING> struct slicing {
    static constexpr int ROWS = R, COLUMNS = C; // of a thread's register tile
    static constexpr int ACROSS = OVER, WARPS = DOWN * ACROSS; // in a group
    static constexpr int TALL = DOWN * 4 * ROWS, WIDE = ACROSS * 8 * COLUMNS;
    static constexpr int GROUPS = 8 / WARPS, STAGES = RING;
    using stage = slice_line[TALL + WIDE];
    using sheet = float[TALL][WIDE + 8]; // one group's sums
};

template <int LINES>
__device__ void copy_slice(slice_line *to, const factor &f, unsigned first,
                           unsigned k0, unsigned end)
{
    unsigned t = threadIdx.x;
    unsigned line = f.term_step == 1 ? t / 32 : t % 8;
    unsigned k = f.term_step == 1 ? t % 32 : t / 8;
    const float *from = f.at(first + line, k0 + k);
    unsigned place = __cvta_generic_to_shared(&to[line][k]);
    int left = k0 + k < end ? (int)(f.lines - first - line) : 0;
#pragma unroll
    for (int r = 0; r < LINES; r += 8, move_on(from, 8UL * f.line_step))
        copy_async<4>(place + r * sizeof(slice_line), from, r >= left);
}

template <typename S> __global__ void __launch_bounds__(256) by_slices(task t)
{
    extern __shared__ __align__(16) float room[];
    let_next_kernel_start();
    share s(t, blockIdx.x, S::TALL, S::WIDE);
    // find the thread's group and register tile
    int lane = (int)(threadIdx.x % 32),
        warp = (int)(threadIdx.x / 32 % S::WARPS);
    int group = (int)(threadIdx.x / 32 / S::WARPS);
    // Each four lanes make a square, which halves the passes of a wide load.
    int y = warp / S::ACROSS * 4 * S::ROWS + lane / 16 * 2 + lane / 2 % 2;
    int x = warp % S::ACROSS * 8 * S::COLUMNS + lane % 16 / 4 * 2 + lane % 2;
    float acc[S::ROWS][S::COLUMNS] = {};
    auto *stages = (typename S::stage *)room;
    int terms = (int)(s.end - s.first), steps = (terms + SLICE - 1) / SLICE;
#pragma unroll 1
    for (int step = 1 - S::STAGES; step < steps; step++) {
        __pipeline_wait_prior(S::STAGES - 2);
        __syncthreads();
        // start to copy the slices of a later step
        unsigned later = step + S::STAGES - 1, k0 = s.first + later * SLICE;
        if (k0 < s.end) {
            slice_line *to = stages[later % S::STAGES];
            copy_slice<S::TALL>(to, s.a, s.i, k0, s.end);
            copy_slice<S::WIDE>(to + S::TALL, s.b, s.j, k0, s.end);
        }
        __pipeline_commit();
        if (step >= 0) {
            // add this group's terms of the step
            const slice_line *slice = stages[(unsigned)step % S::STAGES];
            int last = min(SLICE, terms - step * SLICE);
#pragma unroll 1
            for (int k = 4 * group; k < last; k += 4 * S::GROUPS) {
                float a[S::ROWS][4], b[S::COLUMNS][4];
                for (int r = 0; r < S::ROWS; r++)
                    read_four(a[r], &slice[y + 4 * r][k]);
                for (int c = 0; c < S::COLUMNS; c++)
                    read_four(b[c], &slice[S::TALL + x + 8 * c][k]);
#pragma unroll
                for (int c = 0; c < S::COLUMNS; c++)
                    for (int e = 0; e < 4 * S::ROWS; e++)
                        acc[e % S::ROWS][c] +=
                            a[e % S::ROWS][e / S::ROWS] * b[c][e / S::ROWS];
            }
        }
    }
    __syncthreads();
    // lay the register tile on the group's sheet
    auto *sheets = (typename S::sheet *)room;
    int busy = min(S::GROUPS, (terms + 3) / 4); // groups that had any terms
    if (group < busy)
        for (int r = 0; r < S::ROWS; r++)
            for (int c = 0; c < S::COLUMNS; c++)
                sheets[group][y + 4 * r][x + 8 * c] = acc[r][c];
    __syncthreads();
    // add the sheets, and put the sums in the output
    constexpr int APART = 256 / S::WIDE, EACH = S::TALL / APART;
    constexpr int RUN = EACH < 8 ? EACH : 8;
    unsigned column = threadIdx.x % S::WIDE;
#pragma unroll 1
    for (unsigned row = threadIdx.x / S::WIDE; row < S::TALL;
         row += RUN * APART) {
        float sums[RUN] = {};
        for (int g = 0; g < S::GROUPS; g++)
            for (int e = 0; e < RUN; e++)
                sums[e] += g < busy ? sheets[g][row + e * APART][column] : 0;
        s.out.put(s.i + row, s.j + column, APART, sums);
    }
}

template <typename S> void multiply_slices(pp_call *call, const task &t)
{
    size_t stage = sizeof(typename S::stage);
    size_t sheets = S::GROUPS * sizeof(typename S::sheet);
    size_t stages = smaller(S::STAGES, tiles_in(t.terms, SLICE));
    size_t bytes = std::max(stages * stage, sheets);
    static_assert(S::STAGES * sizeof(typename S::stage) <= 48 * 1024UL);
    if (pp_ok(call))
        pp_launch(call, by_slices<S>, t.shares, 256, bytes, t);
}

void pp_by_slices(pp_call *call, int kernel, const task &t)
{
    void (*const each[])(pp_call *, const task &) = {
        multiply_slices<slicing<4, 2, 1, 1, 8>>,  // 16 by 16
        multiply_slices<slicing<4, 2, 2, 2, 4>>,  // 32 by 32
        multiply_slices<slicing<4, 4, 2, 4, 2>>}; // 32 by 128
    each[kernel - SLICES](call, t);
}
