// Tangled from the chapter stencil; edit that.
// Three steps of heat flow in one trip, in the registers of a warp.
#include "trying.cuh"

constexpr int DEPTH = 3;

// Sets the cells that are at least DEPTH from the edge of the strip.
__global__ void steps_down_a_strip(float *out, const float *in, int rows,
                                   float r)
{
    int x = (int)threadIdx.x;
    float north[DEPTH] = {}, centre[DEPTH] = {};
    for (int y = 0; y < rows; y++) {
        float south = in[32 * y + x];
        for (int stage = 0; stage < DEPTH; stage++) {
            float c = centre[stage];
            float around = north[stage] + south + __shfl_up_sync(~0U, c, 1) +
                           __shfl_down_sync(~0U, c, 1);
            north[stage] = c, centre[stage] = south;
            south = r * around + (1 - 4 * r) * c; // for the next stage
        }
        if (y >= 2 * DEPTH && x >= DEPTH && x < 32 - DEPTH)
            out[32 * (y - DEPTH) + x] = south;
    }
}

int main()
{
    int rows = 20;
    auto in = random_numbers<float>(32UL * rows);
    float *out = zeros_on_gpu(in.size());
    steps_down_a_strip<<<1, 32>>>(out, to_gpu(in), rows, 0.2F);
    std::vector<double> due(in.begin(), in.end());
    for (int step = 1; step <= DEPTH; step++) {
        std::vector<double> old(due.size());
        old.swap(due);
        for (int y = step; y < rows - step; y++)
            for (int e = 32 * y + step; e < 32 * y + 32 - step; e++)
                due[e] = 0.2 * (old[e - 32] + old[e - 1] + old[e] + old[e + 1] +
                                old[e + 32]);
    }
    return compare(out, due, 1e-6);
}
