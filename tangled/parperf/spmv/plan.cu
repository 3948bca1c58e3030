// Tangled from the chapter sparse; edit that.
#include "parperf/spmv/plan.cuh"

static __device__ slice describe_slice(const int32_t *column, int length)
{
    bool follows =
        __shfl_up_sync(~0U, length, 1) == length && length && threadIdx.x % 32;
    int32_t difference = 0, least = INT32_MAX, most = 0;
    for (int j = 0; __any_sync(~0U, j < length); j++) {
        int32_t own = j < length ? column[j] : 0,
                above = __shfl_up_sync(~0U, own, 1);
        difference = j == 0 ? own - above : difference;
        if (j < length) {
            follows &= own - above == difference;
            least = min(least, own), most = max(most, own);
        }
    }
    follows &= difference == 0 || difference == 1;
    slice s = {0, __ballot_sync(~0U, !follows),
               __ballot_sync(~0U, follows && difference)};
    least -= shift_of_lane(s.shifted), most -= shift_of_lane(s.shifted);
    for (int gap = 16; gap > 0; gap /= 2) {
        least = min(least, __shfl_xor_sync(~0U, least, gap));
        most = max(most, __shfl_xor_sync(~0U, most, gap));
    }
    s.base = least < INT32_MAX - 32 && (int64_t)most - least <= UINT16_MAX
                 ? least
                 : WIDE;
    return s;
}

template <typename T> __global__ void make_slices(pp_sparse a, plan<T> plan)
{
    size_t row = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    unsigned lane = threadIdx.x % 32, below = (1U << lane) - 1;
    if (row / 32 >= plan.slice_count)
        return;
    int32_t begin = a.start[min(row, a.rows)];
    int32_t length = a.start[min(row + 1, a.rows)] - begin;
    bool absent = length > LONGEST_IN_SLICE || row >= a.rows;
    if (length > LONGEST_IN_SLICE) {
        // list the row's chunks
        int count = (length - 1) / CHUNK + 1,
            at = atomicAdd(plan.chunk_count, count);
        for (int i = 0, done = 0; i < count;
             i++, done += min(+CHUNK, length - done))
            plan.chunks[at + i] = {(int32_t)row, begin + done,
                                   begin + done + min(+CHUNK, length - done),
                                   i ? 0 : count};
    }
    plan.lengths[row] = absent ? ABSENT : length;
    length = absent ? 0 : length;
    slice s = describe_slice(a.column + begin, length);
    s.first = __shfl_sync(~0U, begin, 0);
    if (lane == 0)
        plan.slices[row / 32] = s;
    // store the slice, a step at a time
    T *value = plan.values + s.first;
    int32_t *column = plan.columns + s.first, shift = shift_of_lane(s.shifted),
            stored = 0;
    for (int j = 0; __any_sync(~0U, j < length); j++) {
        unsigned active = __ballot_sync(~0U, j < length);
        unsigned leading = active & s.leaders;
        if (j < length)
            value[__popc(active & below)] = ((const T *)a.value)[begin + j];
        if (leading >> lane & 1) {
            int32_t c = a.column[begin + j] - shift,
                    at = stored + __popc(leading & below);
            if (s.base == WIDE)
                column[at] = c;
            else
                ((uint16_t *)column)[at] = c - s.base;
        }
        value += __popc(active), stored += __popc(leading);
    }
}

extern "C" pp_status pp_spmv_plan_cuda(const pp_gpu *gpu, const pp_sparse *a,
                                       void *memory)
{
    pp_call call = pp_begin(gpu);
    size_t blocks = tiles_in(a->rows, 128);
    if (pp_ok(&call))
        pp_ok(&call, cudaMemsetAsync(memory, 0, sizeof(int), call.stream));
    if (a->doubles)
        pp_launch(&call, make_slices<double>, blocks, 128, 0, *a,
                  plan_at<double>(memory, a));
    else
        pp_launch(&call, make_slices<float>, blocks, 128, 0, *a,
                  plan_at<float>(memory, a));
    return pp_end(&call);
}
