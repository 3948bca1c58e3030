#include "testing.cuh"
#include <numeric>

static float sum_of(const std::vector<float> &x, size_t shift,
                    cudaStream_t stream)
{
    on_gpu<float> values(x, shift, stream), sum({NAN}, 1, stream);
    odd_work work(pp_sum_work(x.size()), stream);
    pp_gpu pooled = {stream, nullptr, 0};
    SUCCEEDS(pp_sum(shift % 2 ? &work.gpu : &pooled, x.size(), values.data,
                    sum.data));
    return sum.fetch()[0];
}

static void try_length(size_t n, cudaStream_t stream)
{
    std::vector<float> x = random_floats(n, n);
    long double due = 0, size = 0;
    for (float each : x)
        due += each, size += fabsf(each);
    float got = sum_of(x, 0, stream), on_cpu = NAN;
    double bound = (32 + (double)n / (1 << 20)) * 0x1p-24 * size;
    EXPECT(fabsl(got - due) <= bound, "%zu values give %g", n, got);
    for (size_t shift = 1; shift < 4; shift++)
        EXPECT(sum_of(x, shift, stream) == got, "%zu shifted by %zu", n, shift);
    SUCCEEDS(pp_sum_cpu(n, x.data(), &on_cpu));
    EXPECT(fabsl(on_cpu - due) <= 0x1p-23 * fabsl(due) + 1e-12 * size, "%zu",
           n);
    for (float &each : x) // whole numbers hide no dropped value
        each = each < 0 ? -1 : 1;
    EXPECT(sum_of(x, 3, stream) == std::accumulate(x.begin(), x.end(), 0.0),
           "%zu", n);
}

int main(int argc, char **argv)
{
    in_two_threads([](cudaStream_t stream, int number) {
        for (size_t n : {0, 1, 3, 4, 1021, 8193, 40003})
            try_length(n + number, stream);
    });
    if (large_wanted(argc, argv))
        try_length(100000007, nullptr);
    on_gpu<float> x({1, INFINITY, 2}, 0), sum({7}, 0);
    on_gpu<uint64_t> space({0}, 0);
    pp_gpu cramped = {nullptr, space.data, 1};
    EXPECT(pp_sum(nullptr, 3, nullptr, sum.data) == PP_BAD_ARGUMENT,
           "no values");
    EXPECT(pp_sum(nullptr, 3, x.data, nullptr) == PP_BAD_ARGUMENT, "no sum");
    EXPECT(pp_sum(nullptr, SIZE_MAX, x.data, sum.data) == PP_BAD_ARGUMENT, "n");
    EXPECT(pp_sum_cpu(3, nullptr, nullptr) == PP_BAD_ARGUMENT, "on the CPU");
    EXPECT(pp_sum(&cramped, 3, x.data, sum.data) == PP_SMALL_WORK, "one byte");
    EXPECT(sum.fetch()[0] == 7, "a refusal wrote something");
    SUCCEEDS(pp_sum(nullptr, 3, x.data, sum.data));
    EXPECT(sum.fetch()[0] == INFINITY, "an infinity is kept");
    SUCCEEDS(pp_sum(nullptr, 0, nullptr, sum.data));
    EXPECT(sum.fetch()[0] == 0, "an empty sum");
    puts("ok");
}
