// Tangled from chapters/16-masked-matmul.nw; edit that file.
#include "harness/cublas.cuh"
#include "masked-matmul/table.cuh"

static __global__ void widen(float4 *to, const uchar4 *from, size_t quads)
{
    size_t e = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (e < quads) {
        uchar4 v = from[e];
        to[e] = make_float4(v.x != 0, v.y != 0, v.z != 0, v.w != 0);
    }
}

extern "C" void gpu_cublas(struct job *job)
{
    const arrays g = on_gpu(job);
    size_t width = g.k * g.k, quads = tiles_in(g.m * g.n, 4);
    float *wide =
        (float *)gpu_scratch((4 * quads + g.n * width) * sizeof(float));
    float *table = wide + 4 * quads;
    make_table(table, g, g.n, width);
    widen<<<tiles_in(quads, 256), 256>>>((float4 *)wide, (uchar4 *)g.x, quads);
    cublas_by_rows(g.y, wide, table, (int)g.m, (int)g.n, (int)width);
}
