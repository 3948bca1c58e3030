// Tangled from the chapter transpose; edit that.
#include "parperf/transpose/transpose.cuh"

constexpr size_t THIN = 4;

struct steps { // between elements, in one of the two matrices
    size_t along, across;
};

template <typename T>
static __global__ void thin(T *__restrict__ out, steps to,
                            const T *__restrict__ in, steps from, size_t length,
                            size_t width)
{
    size_t e = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (e >= length)
        return;
    T z[THIN];
    for (size_t w = 0; w < THIN; w++)
        z[w] = w < width ? in[e * from.along + w * from.across] : T{};
    for (size_t w = 0; w < THIN; w++)
        if (w < width)
            out[e * to.along + w * to.across] = conjugate(z[w]);
}

template <typename T>
static void transpose_as(pp_call &call, size_t rows, size_t columns,
                         const float *from, size_t ld_in, float *to,
                         size_t ld_out)
{
    const T *in = (const T *)from;
    T *out = (T *)to;
    if (columns <= THIN) {
        pp_launch(&call, thin<T>, tiles_in(rows, 256), 256, 0, out,
                  steps{1, ld_out}, in, steps{ld_in, 1}, rows, columns);
    } else if (rows <= THIN) {
        pp_launch(&call, thin<T>, tiles_in(columns, 256), 256, 0, out,
                  steps{ld_out, 1}, in, steps{1, ld_in}, columns, rows);
    } else {
        // launch the tiles, with extra rows if need be
        constexpr int IN_SECTOR = 32 / sizeof(T);
        if ((uintptr_t)out % 32 == 0 && ld_out % IN_SECTOR == 0)
            in_tiles<0, true>(call, rows, columns, in, ld_in, out, ld_out);
        else
            in_tiles<IN_SECTOR - 1, true>(call, rows, columns, in, ld_in, out,
                                          ld_out);
    }
}

struct loose_pair {
    float x, y;
};

extern "C" pp_status pp_transpose_cuda(const pp_gpu *gpu, bool pairs,
                                       size_t rows, size_t columns,
                                       const float *in, size_t ld_in,
                                       float *out, size_t ld_out)
{
    bool aligned = ((uintptr_t)in | (uintptr_t)out) % sizeof(float2) == 0;
    auto transpose = !pairs    ? transpose_as<float>
                     : aligned ? transpose_as<float2>
                               : transpose_as<loose_pair>;
    pp_call call = pp_begin(gpu);
    if (pp_ok(&call))
        transpose(call, rows, columns, in, ld_in, out, ld_out);
    return pp_end(&call);
}
