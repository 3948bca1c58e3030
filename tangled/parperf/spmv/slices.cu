// Tangled from the chapter sparse; edit that.
#include "parperf/core/block_sum.cuh"
#include "parperf/spmv/plan.cuh"

#if __CUDA_ARCH__ == 750
#define RESIDENT 1024 // threads on an SM, for which to leave registers
#else
#define RESIDENT 1536
#endif

constexpr int THREADS = 256;
template <typename T> constexpr int BATCH = sizeof(T) == 8 ? 4 : 5;

template <typename T, typename Column>
__device__ T multiply_slice(const T *value, const Column *column, const T *x,
                            int32_t offset, unsigned leaders, int length)
{
    unsigned below = (1U << threadIdx.x % 32) - 1, up_to_me = 2 * below + 1;
    T sum = 0;
    for (; __any_sync(~0U, length > 0); length -= BATCH<T>) {
        unsigned busy = __ballot_sync(~0U, length > 0);
        T values[BATCH<T>];
        int32_t columns[BATCH<T>];
        int steps = min(length, BATCH<T>);
        int first = __shfl_sync(~0U, steps, __ffs((int)busy) - 1);
        if (__all_sync(~0U, steps <= 0 || steps == first)) {
            // load a batch in which no row ends early
            int width = __popc(busy), stored = __popc(busy & leaders);
            const T *my_value = value + __popc(busy & below);
            const Column *my_column =
                column + (__popc(busy & leaders & up_to_me) - 1);
            for (int j = 0; j < BATCH<T>;
                 j++, my_value += width, my_column += stored) {
                values[j] = j < length ? __ldcs(my_value) : 0;
                columns[j] = j < length ? __ldcs(my_column) : 0;
            }
            value += (ptrdiff_t)first * width,
                column += (ptrdiff_t)first * stored;
        } else {
            for (int j = 0; j < BATCH<T>; j++) {
                // load this lane's value and column of step j, and move on
                unsigned active = __ballot_sync(~0U, j < length),
                         leading = active & leaders;
                values[j] =
                    j < length ? __ldcs(value + __popc(active & below)) : 0;
                columns[j] =
                    j < length
                        ? __ldcs(column + (__popc(leading & up_to_me) - 1))
                        : 0;
                value += __popc(active), column += __popc(leading);
            }
        }
        // gather, and add the batch to sum
        T gathered[BATCH<T>];
        for (int j = 0; j < BATCH<T>; j++)
            gathered[j] = j < length ? __ldg(x + (columns[j] + offset)) : 0;
        for (int j = 0; j < BATCH<T>; j++)
            sum += values[j] * gathered[j];
    }
    return sum;
}

template <typename T>
__global__ void __launch_bounds__(THREADS, RESIDENT / THREADS)
    multiply_slices(product<T> p, plan<T> plan)
{
    size_t row = (size_t)blockIdx.x * THREADS + threadIdx.x, warp = row / 32;
    size_t chunks = *plan.chunk_count;
    if (warp < plan.slice_count) {
        slice s = plan.slices[warp];
        int length = plan.lengths[row], steps = length == ABSENT ? 0 : length;
        int shift = shift_of_lane(s.shifted);
        const T *value = plan.values + s.first;
        const int32_t *column = plan.columns + s.first;
        T sum =
            s.base == WIDE
                ? multiply_slice(value, column, p.x, shift, s.leaders, steps)
                : multiply_slice(value, (const uint16_t *)column, p.x,
                                 s.base + shift, s.leaders, steps);
        if (length != ABSENT)
            finish_row(p, row, sum);
    }
    for (size_t i = warp; i < chunks; i += gridDim.x * (size_t)(THREADS / 32)) {
        chunk c = plan.chunks[i];
        // add up chunk c
        T sum = 0;
        unsigned begin = c.begin, count = c.end - c.begin;
        for (unsigned k = begin / 32 * 32 + threadIdx.x % 32; k < begin + count;
             k += 32 * BATCH<T>) {
            T values[BATCH<T>], gathered[BATCH<T>];
            int32_t columns[BATCH<T>];
            for (unsigned j = 0; j < BATCH<T>; j++) {
                bool inside = k + 32 * j - begin < count;
                values[j] = inside ? __ldcs(p.value + k + 32L * j) : 0;
                columns[j] = inside ? __ldcs(p.column + k + 32L * j) : -1;
            }
            for (int j = 0; j < BATCH<T>; j++)
                gathered[j] = columns[j] >= 0 ? __ldg(p.x + columns[j]) : 0;
            for (int j = 0; j < BATCH<T>; j++)
                sum += values[j] * gathered[j];
        }
        sum = warp_sum(sum);
        if (threadIdx.x % 32 == 0)
            p.parts[i] = sum;
    }
}

template <typename T> __global__ void add_chunks(product<T> p, plan<T> plan)
{
    int count = *plan.chunk_count, lane = (int)threadIdx.x % 32;
    for (int i = (int)(blockIdx.x * blockDim.x + threadIdx.x); i - lane < count;
         i += (int)(gridDim.x * blockDim.x)) {
        chunk c = i < count ? plan.chunks[i] : chunk{};
        T sum =
            add_range(i, i + c.in_row, 1, [&](int k) { return p.parts[k]; });
        if (c.in_row)
            finish_row(p, c.row, sum);
    }
}

extern "C" pp_status pp_spmv_by_slices(const pp_gpu *gpu, const pp_sparse *a,
                                       double alpha, const void *x, double beta,
                                       void *y)
{
    pp_call call = pp_begin(gpu);
    size_t chunks = most_chunks(a->entries), room = call.multiprocessors;
    size_t blocks = tiles_in(a->rows, THREADS);
    size_t for_chunks = smaller(tiles_in(chunks, THREADS / 8), 16 * room);
    void *work = pp_work(&call, 8 * chunks);
    auto launch = [&](auto type) {
        using T = decltype(type);
        product<T> p = product_of<T>(a, alpha, x, beta, y, work);
        pp_launch(&call, multiply_slices<T>,
                  blocks > for_chunks ? blocks : for_chunks, THREADS, 0, p,
                  plan_at<T>(a->plan, a));
        if (chunks)
            pp_launch(&call, add_chunks<T>,
                      smaller(tiles_in(chunks, 512), room), 512, 0, p,
                      plan_at<T>(a->plan, a));
    };
    a->doubles ? launch(0.0) : launch(0.0F);
    return pp_end(&call);
}
