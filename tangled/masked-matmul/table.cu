// Tangled from the chapter masked-matmul; edit that.
#include "masked-matmul/table.cuh"

static __global__ void fill_table(float *table, arrays g, size_t rows,
                                  size_t width)
{
    size_t e = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t q = e / width, r = e % width / g.k, c = e % width % g.k;
    if (q < rows) // zero outside the table, so that tiles may overhang it
        table[e] = q < g.n && r < g.k ? g.a[r * g.n + q] * g.b[q * g.k + c] : 0;
}

void make_table(float *table, const arrays &g, size_t rows, size_t width)
{
    fill_table<<<tiles_in(rows * width, 256), 256>>>(table, g, rows, width);
}

template <bool WIDE>
__global__ void __launch_bounds__(128, 3)
    with_table(arrays g, const float *table, size_t width)
{
    // find this thread's rows and columns
    unsigned across = width / 64;
    size_t i0 = (size_t)(blockIdx.x / across) * 128 + threadIdx.x / 8 * 8L;
    unsigned j0 = blockIdx.x % across * 64 + threadIdx.x % 8 * 4;
    float acc[8][8] = {};
    for (size_t q0 = 0; q0 < g.n; q0 += 16) {
        uint4 bytes[8];
#pragma unroll
        for (int r = 0; r < 8; r++)
            bytes[r] = sixteen_bytes<WIDE>(g, i0 + r, q0);
#pragma unroll
        for (int e = 0; e < 16; e++) {
            // add row q0 + e of the table wherever the mask says
            const float *row = table + (q0 + e) * width + j0;
            float4 u = *(const float4 *)row, v = *(const float4 *)(row + 32);
            float terms[8] = {u.x, u.y, u.z, u.w, v.x, v.y, v.z, v.w};
#pragma unroll
            for (int r = 0; r < 8; r++)
                if (word_of(bytes[r], e / 4) & 0xffU << e % 4 * 8)
                    for (int s = 0; s < 8; s++)
                        acc[r][s] += terms[s];
        }
    }
    // write the register tile to Y
    size_t columns = g.k * g.k;
#pragma unroll
    for (int e = 0; e < 16; e++) {
        size_t i = i0 + e / 2, j = j0 + e % 2 * 32;
        const float *v = &acc[e / 2][e % 2 * 4L];
        if (i >= g.m || j >= columns)
            continue;
        if (WIDE)
            *(float4 *)&g.y[i * columns + j] =
                make_float4(v[0], v[1], v[2], v[3]);
        for (size_t s = 0; s < 4 && !WIDE; s++)
            if (j + s < columns)
                g.y[i * columns + j + s] = v[s];
    }
}

extern "C" void gpu_table(struct job *job)
{
    const arrays g = on_gpu(job);
    size_t rows = tiles_in(g.n, 16) * 16, width = tiles_in(g.k * g.k, 64) * 64;
    float *table = (float *)gpu_scratch(rows * width * sizeof(float));
    make_table(table, g, rows, width);
    auto kernel = is_wide(g) ? with_table<true> : with_table<false>;
    kernel<<<tiles_in(g.m, 128) * (width / 64), 128>>>(g, table, width);
}
