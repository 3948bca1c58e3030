// Tangled from the chapter any-shape; edit that.
#include "parperf/gemm/any/pieces.cuh"

constexpr int ADDERS = 256; // threads in a block

static __global__ void add_pieces(output out, const float *partial,
                                  unsigned pieces, thread_layout all)
{
    __shared__ float given[ADDERS];
    unsigned count = out.rows * out.columns;
    unsigned e = blockIdx.x * all.width + all.line();
    float sum[1] = {};
    await_earlier_kernel();
    for (unsigned q = all.split_index(); q < pieces && e < count;) {
        float x[8];
        for (float &each : x) {
            each = q < pieces ? partial[q * count + e] : 0;
            q += all.splits;
        }
        for (float each : x)
            sum[0] += each;
    }
    all.add(sum, given);
    if (all.split_index() == 0)
        out.put(e / out.columns, e % out.columns, 1, sum);
}

void pp_add_pieces(pp_call *call, const product &g, const float *partial,
                   unsigned pieces)
{
    unsigned splits = 1;
    while (8 * splits < pieces && splits < 32)
        splits *= 2;
    thread_layout all = {ADDERS / splits, splits, ADDERS / splits};
    launch_early(call, add_pieces, tiles_in((size_t)g.M * g.N, all.width),
                 ADDERS, 0, output_of(g), partial, pieces, all);
}
