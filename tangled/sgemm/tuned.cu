// Tangled from the chapter sgemm; edit that.
#include "sgemm/bands.cuh"

constexpr int SIDE = 128; // of a block's tile of C
constexpr int HALF = SIDE / 2;
constexpr int DEPTH = 8;     // terms in one step
constexpr int THREADS = 256; // 16 by 16 register tiles of 8 by 8
static_assert(SIDE * DEPTH == 4 * THREADS, "a thread copies one float4");

template <bool WIDE> __device__ float4 load_four(const float *from, int left)
{
    if (WIDE && left > 0)
        return *(const float4 *)from;
    float v[4] = {};
    for (int e = 0; e < 4 && !WIDE; e++)
        if (e < left)
            v[e] = from[e];
    return make_float4(v[0], v[1], v[2], v[3]);
}

static __device__ void read_eight(float *to, const float *from)
{
    float4 u = *(const float4 *)from, v = *(const float4 *)(from + HALF);
    to[0] = u.x, to[1] = u.y, to[2] = u.z, to[3] = u.w;
    to[4] = v.x, to[5] = v.y, to[6] = v.z, to[7] = v.w;
}

template <bool WIDE>
__device__ void store_four(float *to, const float *v, unsigned left)
{
    if (WIDE)
        *(float4 *)to = make_float4(v[0], v[1], v[2], v[3]);
    for (unsigned e = 0; e < 4 && !WIDE; e++)
        if (e < left)
            to[e] = v[e];
}

template <bool WIDE>
__global__ void __launch_bounds__(THREADS, 2)
    tuned(float *c, const float *a, const float *b, unsigned M, unsigned K,
          unsigned N)
{
    __shared__ __align__(16) float slice_a[2][DEPTH][SIDE + 4];
    __shared__ __align__(16) float slice_b[2][DEPTH][SIDE];
    // choose what this thread copies, and what it computes
    unsigned t = threadIdx.x, i0 = blockIdx.y * SIDE, j0 = blockIdx.x * SIDE;
    unsigned a_row = t / 2, a_k = t % 2 * 4;      // its float4 of A's slice
    unsigned b_k = t / 32, b_column = t % 32 * 4; // and of B's
    unsigned y = t / 16 * 4, x = t % 16 * 4; // the corner of its first quarter
    const float *from_a = a + (size_t)min(i0 + a_row, M - 1) * K + a_k;
    const float *from_b = b + (size_t)b_k * N + j0 + b_column;
    int left = (int)K; // terms still to fetch
    int b_width = (int)(N - j0 - b_column);
    float4 next_a, next_b;
    float acc[8][8] = {};
    // fetch the next slices into registers
    next_a = load_four<WIDE>(from_a, left - (int)a_k);
    next_b = load_four<WIDE>(from_b, left > (int)b_k ? b_width : 0);
    from_a += DEPTH;
    from_b += (size_t)DEPTH * N;
    left -= DEPTH;
    for (unsigned k0 = 0; k0 < K; k0 += 2 * DEPTH) {
#pragma unroll
        for (int now = 0; now < 2; now++) {
            // store the fetched slices in buffer now
            slice_a[now][a_k + 0][a_row] = next_a.x;
            slice_a[now][a_k + 1][a_row] = next_a.y;
            slice_a[now][a_k + 2][a_row] = next_a.z;
            slice_a[now][a_k + 3][a_row] = next_a.w;
            *(float4 *)&slice_b[now][b_k][b_column] = next_b;
            // fetch the next slices into registers
            next_a = load_four<WIDE>(from_a, left - (int)a_k);
            next_b = load_four<WIDE>(from_b, left > (int)b_k ? b_width : 0);
            from_a += DEPTH;
            from_b += (size_t)DEPTH * N;
            left -= DEPTH;
            __syncthreads();
            // multiply the slices in buffer now
#pragma unroll
            for (int k = 0; k < DEPTH; k++) {
                float of_a[8], of_b[8];
                read_eight(of_a, &slice_a[now][k][y]);
                read_eight(of_b, &slice_b[now][k][x]);
                for (int r = 0; r < 8; r++)
                    for (int s = 0; s < 8; s++)
                        acc[r][s] += of_a[r] * of_b[s];
            }
        }
    }
    // write the four quarters of the register tile
#pragma unroll
    for (int r = 0; r < 8; r++)
        for (int s = 0; s < 8; s += 4) {
            unsigned i = i0 + y + r / 4 * HALF + r % 4,
                     j = j0 + x + s / 4 * HALF;
            if (i < M && j < N)
                store_four<WIDE>(&c[(size_t)i * N + j], &acc[r][s], N - j);
        }
}

extern "C" void gpu_tuned(struct job *job)
{
    bool wide = job->K % 4 == 0 && job->N % 4 == 0;
    launch_on_tiles(wide ? tuned<true> : tuned<false>, THREADS, SIDE, job);
}
