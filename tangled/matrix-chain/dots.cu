// Tangled from the chapter matrix-chain; edit that.
#include "matrix-chain/bytes.cuh"

struct dots {
    enum { PITCH = 5, SLICES = 2 };
    // a lane's first row and column
    static __device__ int row()
    {
        return threadIdx.x % 8;
    }
    static __device__ int column()
    {
        return threadIdx.x % 32 / 8 * 8;
    }

    template <int DIGITS>
    static __device__ void add(int (&sums)[DIGITS][4][8], const int4 *left,
                               const int4 *right)
    {
        for (int k = 0; k < 4; k++) {
            int4 b[8];
            for (int j = 0; j < 8; j++)
                b[j] = right[(column() + j) * PITCH + k];
            // for each digit and row, add sixteen products to each sum
            for (int d = 0; d < DIGITS; d++)
                for (int i = 0; i < 4; i++) {
                    int4 a = left[(64 * d + 8 * i + row()) * PITCH + k];
                    for (int j = 0; j < 8; j++) {
                        int &sum = sums[d][i][j];
                        sum = __dp4a(a.x, b[j].x, __dp4a(a.y, b[j].y, sum));
                        sum = __dp4a(a.z, b[j].z, __dp4a(a.w, b[j].w, sum));
                    }
                }
        }
    }
};

extern "C" void gpu_bytes(struct job *job)
{
    run_in_bytes<dots>(job);
}
