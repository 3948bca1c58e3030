// Tangled from the chapter julia; edit that.
#include "harness/launch.cuh"
#include "julia/escape.h"
#include "julia/job.h"

static __global__ void julia(int *mask, size_t d, size_t first_row)
{
    // find this thread's pixel, and fill it in
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = (size_t)blockIdx.y * blockDim.y + threadIdx.y + first_row;
    if (x < d && y < d)
        mask[x + y * d] = survives(x, y, d);
}

static __global__ void fused(int *mask, size_t d, size_t first_row)
{
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = (size_t)blockIdx.y * blockDim.y + threadIdx.y + first_row;
    if (x >= d || y >= d)
        return;
    float a = coordinate(x, d), b = coordinate(y, d);
    // set the pixel, by plain arithmetic on a and b
    int step = 0;
    for (; step < LIMIT; step++) {
        __typeof__(a) re = -0.8, im = 0.156;
        __typeof__(a) next_a = (a * a - b * b) + re;
        b = 2 * a * b + im;
        a = next_a;
        if (a * a + b * b > 1000)
            break;
    }
    mask[x + y * d] = step == LIMIT;
}

static void launch(void (*kernel)(int *, size_t, size_t), struct job *job)
{
    if (knob("bx") * knob("by") > 1024)
        die(BAD_INPUT, "a block has at most 1024 threads, not %d by %d",
            knob("bx"), knob("by"));
    // launch the kernel
    dim3 block(knob("bx"), knob("by"));
    size_t d = job->d, band = band_height(block.y);
    for (size_t first = 0; first < d; first += band) {
        dim3 grid(tiles_in(d, block.x),
                  tiles_in(smaller(band, d - first), block.y));
        kernel<<<grid, block>>>(job->gpu_mask, d, first);
    }
}

extern "C" void gpu_download_mask(struct job *job)
{
    CUDA(cudaMemcpy(job->mask, job->gpu_mask, job->d * job->d * sizeof(int),
                    cudaMemcpyDeviceToHost));
}

// clang-format off
extern "C" void gpu_pixels(struct job *job) { launch(julia, job); }
extern "C" void gpu_fused(struct job *job) { launch(fused, job); }
