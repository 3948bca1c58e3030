// Tangled from the chapter matrix-chain; edit that.
#include "matrix-chain/bytes.cuh"

static __device__ inline void mma(int *upper, int *lower, int2 a_upper,
                                  int2 a_lower, int2 b)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+r"(upper[0]), "+r"(upper[1]), "+r"(lower[0]), "+r"(lower[1])
        : "r"(a_upper.x), "r"(a_lower.x), "r"(a_upper.y), "r"(a_lower.y),
          "r"(b.x), "r"(b.y));
#else
    (void)upper, (void)lower, (void)a_upper, (void)a_lower, (void)b;
#endif
}

struct tensor {
    enum { PITCH = 4, SLICES = 4 };
    static __device__ int row()
    {
        return threadIdx.x % 32 / 4;
    }
    static __device__ int column()
    {
        return threadIdx.x % 4 * 8;
    }

    template <int DIGITS>
    static __device__ void add(int (&sums)[DIGITS][4][8], const int4 *left,
                               const int4 *right)
    {
        int g = row(), c = threadIdx.x % 4;
        int4 b[4];
        for (int t = 0; t < 4; t++)
            b[t] = right[(g / 2 * 8 + 2 * t + g % 2) * PITCH + c];
        for (int d = 0; d < DIGITS; d++)
            for (int i = 0; i < 4; i += 2) {
                // multiply sixteen rows by the four parts of b
                int4 u = left[(64 * d + 8 * i + g) * PITCH + c];
                int4 v = left[(64 * d + 8 * i + 8 + g) * PITCH + c];
                int *upper = sums[d][i], *lower = sums[d][i + 1];
                for (int t = 0, j = 0; t < 4; t++, j += 2)
                    mma(upper + j, lower + j, {u.x, u.y}, {v.x, v.y},
                        {b[t].x, b[t].y});
                for (int t = 0, j = 0; t < 4; t++, j += 2)
                    mma(upper + j, lower + j, {u.z, u.w}, {v.z, v.w},
                        {b[t].z, b[t].w});
            }
    }
};

extern "C" void gpu_tensor(struct job *job)
{
    run_in_bytes<tensor>(job);
}
