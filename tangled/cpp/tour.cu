// Tangled from the chapter cpp; edit that.
#include <stdio.h>
#include <type_traits>

__device__ void double_all(float (&row)[4])
{
    for (float &x : row) // without the &, x would be a copy
        x *= 2;
}

__global__ void references()
{
    float row[4] = {1, 2, 3}; // the rest are zero, and {} clears them all
    double_all(row);
    auto sum = row[2] + row[3]; // a float
    printf("references: %g\n", sum);
}

template <int N, bool SQUARED, typename T> __device__ T total(const T *x)
{
    static_assert(N <= 64, "the unrolled loop would be too long");
    T sum = 0;
#pragma unroll
    for (int i = 0; i < N; i++) {
        if constexpr (SQUARED)
            sum += x[i] * x[i];
        else
            sum += x[i];
    }
    return sum;
}

__global__ void templates()
{
    int whole[] = {1, 2, 3, 4};
    float halves[] = {0.5F, 1.5F};
    int sum = total<4, false>(whole);
    float squares = total<2, true>(halves);
    printf("templates: %d %g\n", sum, squares);
}

template <typename T> struct running_sum {
    T value;

    __device__ explicit running_sum(T first) : value(first) {}

    template <int N> __device__ void add(const T *x)
    {
        value += total<N, false>(x);
    }
};

struct floats {
    using T = float;
};

struct three_floats : floats {
    static constexpr int WIDTH = 3;
};

template <typename M> __global__ void structs()
{
    typename M::T x[] = {1, 2, 3, 4};
    running_sum<typename M::T> sum(100);
    sum.template add<M::WIDTH>(x);
    printf("structs: %g\n", sum.value);
}

template <int ROWS, int COLUMNS, typename Work>
__device__ void for_each_cell(Work work)
{
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            work(i, j);
}

__global__ void lambdas()
{
    int tile[2][3], sum = 0;
    for_each_cell<2, 3>([&](int i, int j) { tile[i][j] = 10 * i + j; });
    for_each_cell<2, 3>([&](int i, int j) { sum += tile[i][j]; });
    printf("lambdas: %d\n", sum);
}

template <typename Work> void with_width(int columns, Work work)
{
    if (columns <= 32)
        work(std::integral_constant<int, 32>());
    else
        work(std::integral_constant<int, 64>());
}

template <int WIDTH> __global__ void constants(int columns, char name)
{
    printf("constants: %c has %d columns of %d\n", name, columns, WIDTH);
}

template <typename Kernel, typename... Arguments>
void launch_one(Kernel kernel, Arguments... arguments)
{
    kernel<<<1, 1>>>(arguments...);
}

__device__ int word;

__global__ void assembly()
{
    float sum = 1, x = 2, y = 3;
    asm("fma.rn.f32 %0, %1, %2, %0;" : "+f"(sum) : "f"(x), "f"(y));
    int seen = 0;
    word = 5;
    asm volatile("ld.volatile.s32 %0, [%1];"
                 : "=r"(seen)
                 : "l"(&word)
                 : "memory");
    printf("assembly: %g %d\n", sum, seen);
}

int main(void)
{
    // run each example
    references<<<1, 1>>>();
    templates<<<1, 1>>>();
    structs<three_floats><<<1, 1>>>();
    lambdas<<<1, 1>>>();
    int columns = 40;
    with_width(columns, [&](auto width) {
        launch_one(constants<decltype(width)::value>, columns, 'A');
    });
    assembly<<<1, 1>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}
