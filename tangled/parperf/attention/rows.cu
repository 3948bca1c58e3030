// Tangled from the chapter flash-attention; edit that.
#include "parperf/attention/tasks.cuh"

template <typename T, int C>
__global__ void __launch_bounds__(256)
    attend_by_rows(const __grid_constant__ staged g)
{
    __shared__ real<T> maxima[8], sums[8], totals[8][32 * C];
    let_next_kernel_start();
    unsigned rows = g.h.count * g.h.m, row = blockIdx.x % rows,
             split = blockIdx.x / rows;
    unsigned head = row / g.h.m, i = row % g.h.m, warp = threadIdx.x / 32,
             lane = threadIdx.x % 32;
    unsigned each = length_of(g.h, head) / (8 * g.splits) + 1,
             first = (8 * split + warp) * each;
    auto x = attend_keys<T, C, 64 / C / sizeof(T)>(g.h, head, i, first,
                                                   first + each);
    if (lane == 0)
        maxima[warp] = x.running_max, sums[warp] = x.sum;
    for (int c = 0; c < C; c++)
        totals[warp][lane + 32 * c] = x.total[c];
    __syncthreads();
    if (warp > 0)
        return;
    x = {across_lanes<8>(maxima[lane % 8], larger()), 0, {}};
    for (int w = 0; w < 8; w++) {
        real<T> rescale = two_to(maxima[w] - x.running_max);
        x.sum += sums[w] * rescale;
        for (int c = 0; c < C; c++)
            x.total[c] += totals[w][lane + 32 * c] * rescale;
    }
    if (g.splits == 1)
        return x.deliver(g.h, head, i, 0, g.h.dv);
    real<T> *to = g.partial_of<T>(row, split);
    if (lane == 0)
        to[0] = x.running_max, to[1] = x.sum;
    for (unsigned c = 0, t = lane; c < C; c++, t += 32)
        if (t < padded(g.h.dv))
            to[2 + t] = x.total[c];
}

template <typename T> static void by_rows(pp_call *call, const heads &h)
{
    staged g = pp_in_place(h);
    size_t rows = (size_t)h.count * h.m;
    size_t wanted = smaller(4 * call->multiprocessors / rows, h.n / 128);
    g.splits = smaller(most_splits(&h), wanted);
    if (g.splits > 1)
        g.partial = pp_work(call, bytes_in_area(&h, PARTIAL));
    g.splits += g.splits == 0;
    with_short_width(h, [&](auto width) {
        pp_launch(call, attend_by_rows<T, decltype(width)::value / 32>,
                  rows * g.splits, 256, 0, g);
    });
    if (g.splits > 1)
        launch_early(call, merge<T, false>, (rows + 7) / 8, 256, 0, g);
}

void pp_attend_by_rows(pp_call *call, const heads &h)
{
    h.precision == PP_FP32 ? by_rows<float>(call, h) : by_rows<double>(call, h);
}
