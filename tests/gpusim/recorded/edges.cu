// The approximate instructions at the edges of their range: zeros, subnormal
// and huge numbers, infinities and NaN. Each line is NAME and its results.
#include "recording.h"
#include <cmath>

// clang-format off
const std::vector<float> EDGES = {
    0, -0.0f, 1e-45f, -3e-39f, 1.2e-38f, 1e-20f, 0.75f, -1, -126.5f, -140, -160,
    127.5f, 129, 1000.25f, -54321.5f, 3e6f, 1e10f, 8e37f, 0x1p126f, 9e37f,
    -2e38f, 3.4e38f, INFINITY, -INFINITY, NAN};

#define UNARY(X) X(ex2) X(lg2) X(sin) X(cos) X(rcp) X(rsqrt) X(sqrt)
#define KERNEL(id, ...)                                      \
    __global__ void id(const float *in, float *out)          \
    {                                                        \
        [[maybe_unused]] float a = in[threadIdx.x], b = in[blockIdx.x], d; \
        asm(__VA_ARGS__);                                    \
        out[blockIdx.x * blockDim.x + threadIdx.x] = d;      \
    }
#define OF_ONE(id, op) KERNEL(id, op ".f32 %0, %1;" : "=f"(d) : "f"(a))
#define OF_TWO(id, op) KERNEL(id, op ".f32 %0, %1, %2;" : "=f"(d) : "f"(a), "f"(b))
#define DEFINE(op) OF_ONE(op##_plain, #op ".approx") OF_ONE(op##_ftz, #op ".approx.ftz")
#define SHOW(op) show(#op ".approx", op##_plain, 1), show(#op ".approx.ftz", op##_ftz, 1);
UNARY(DEFINE) OF_ONE(tanh_plain, "tanh.approx")
OF_TWO(quick, "div.approx") OF_TWO(quick_ftz, "div.approx.ftz")
OF_TWO(full, "div.full") OF_TWO(full_ftz, "div.full.ftz")

void show(const char *name, void (*kernel)(const float *, float *), size_t rows)
// clang-format on
{
    OnDevice in(EDGES), out{std::vector<float>(rows * EDGES.size())};
    kernel<<<rows, EDGES.size()>>>(in, out);
    finish_launch(name);
    printf("%s", name);
    for (float result : out.read<float>())
        printf(" %.9g", result);
    putchar('\n');
}

int main()
{
    UNARY(SHOW)
    show("tanh.approx", tanh_plain, 1);
    show("div.approx", quick, EDGES.size());
    show("div.approx.ftz", quick_ftz, EDGES.size());
    show("div.full", full, EDGES.size());
    show("div.full.ftz", full_ftz, EDGES.size());
}
