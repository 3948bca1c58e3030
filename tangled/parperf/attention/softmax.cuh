// Tangled from the chapter flash-attention; edit that.
// The arithmetic that every softmax here shares.
#pragma once
#include <cuda_fp16.h>
#include <limits>
#include <math.h>
#include <type_traits>

template <typename T>
using real = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <typename Real>
constexpr Real LOWEST = std::numeric_limits<Real>::lowest();

// clang-format off
struct larger {
    template <typename R>
    __device__ R operator()(R a, R b) { return max(a, b); }
};
struct added {
    template <typename R>
    __device__ R operator()(R a, R b) { return a + b; }
};
// clang-format on

template <int LANES, typename Real, typename Join>
__device__ Real across_lanes(Real x, Join join)
{
    for (int gap = LANES / 2; gap > 0; gap /= 2)
        x = join(x, __shfl_xor_sync(~0U, x, gap));
    return x;
}

static __device__ inline float two_to(float x)
{
    float y;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
    return y;
}

// The series for 2^f, as far as the term of this degree.
template <int DEGREE> __host__ __device__ constexpr double series(double f)
{
    double c[DEGREE + 1] = {1};
    for (int i = 1; i <= DEGREE; i++)
        c[i] = c[i - 1] * M_LN2 / i;
    double sum = c[DEGREE];
    for (int i = DEGREE - 1; i >= 0; i--)
        sum = sum * f + c[i];
    return sum;
}

struct sixty_fourths {
    double power[64] = {};

    constexpr sixty_fourths()
    {
        for (int j = 0; j < 64; j++)
            power[j] = series<20>(j / 64.0);
    }
};
static __device__ const sixty_fourths table_of_powers;

static __device__ inline double two_to_modest(double x) // within 1020 of zero
{
    double rounded = x + 0x1.8p46; // to a sixty-fourth
    unsigned count = __double2loint(rounded);
    double coarse = __ldg(table_of_powers.power + count % 64);
    unsigned high = __double2hiint(coarse) + (count / 64 << 20);
    return __hiloint2double((int)high, __double2loint(coarse)) *
           series<5>(x - (rounded - 0x1.8p46));
}

static __device__ inline double two_to(double x) // for x up to about zero
{
    double y = two_to_modest(x);
    asm volatile("" : "+d"(y)); // or the test below becomes a branch
    return x < -1020 ? 0 : y;
}

struct hasty_powers {
    float reach = 0;

    static __device__ float upper(double x)
    {
        return __int_as_float(__double2hiint(x));
    }

    // clang-format off
    __device__ bool were_right() const { return reach < upper(1020); }
    __device__ float operator()(float x) { return two_to(x); }
    // clang-format on

    __device__ double operator()(double x)
    {
        reach = fmaxf(reach, fabsf(upper(x)));
        return two_to_modest(x);
    }
};
