#include "testing.cuh"
#include <algorithm>
#include <numeric>

typedef std::vector<uint32_t> words;

static words random_words(size_t n)
{
    words x(n);
    std::generate(x.begin(), x.end(), std::mt19937(n));
    return x;
}

static void try_scan(size_t n, size_t shift, cudaStream_t stream)
{
    words x = random_words(n), due(n), on_cpu(x);
    bool exclusive = shift % 2;
    if (exclusive)
        std::exclusive_scan(x.begin(), x.end(), due.begin(), 0U);
    else
        std::inclusive_scan(x.begin(), x.end(), due.begin());
    on_gpu<uint32_t> in(x, shift, stream), out(words(n), shift / 2, stream);
    odd_work work(pp_scan_work(n), stream);
    pp_gpu pooled = {stream, nullptr, 0};
    SUCCEEDS(pp_scan(&work.gpu, exclusive, n, in.data, out.data));
    EXPECT(out.fetch() == due, "%zu values, shifted by %zu", n, shift);
    SUCCEEDS(pp_scan(&pooled, exclusive, n, in.data, in.data));
    EXPECT(in.fetch() == due, "%zu values in place", n);
    SUCCEEDS(pp_scan_cpu(exclusive, n, on_cpu.data(), on_cpu.data()));
    EXPECT(on_cpu == due, "%zu values on the CPU", n);
}

// The values are read as signed, and chosen by their range or by flags.
static void try_select(size_t n, int32_t low, int32_t high, cudaStream_t stream)
{
    words x = random_words(n), due;
    std::vector<uint8_t> flags(n);
    for (size_t i = 0; i < n; i++)
        if ((flags[i] = (int32_t)x[i] >= low && (int32_t)x[i] <= high ? 6 : 0))
            due.push_back(x[i]);
    size_t kept = due.size();
    due.resize(n, 7);
    for (bool by_flags : {false, true}) {
        on_gpu<uint32_t> in(x, 1, stream), out(words(n, 7), 3, stream);
        on_gpu<uint8_t> marks(flags, 1, stream);
        on_gpu<uint64_t> count({99}, 0, stream);
        odd_work work(pp_select_work(n), stream);
        SUCCEEDS(by_flags ? pp_select_flagged(&work.gpu, n, in.data, marks.data,
                                              out.data, count.data)
                          : pp_select(&work.gpu, n, in.data, low, high,
                                      out.data, count.data));
        EXPECT(count.fetch()[0] == kept && out.fetch() == due,
               "%zu values from %d to %d", n, low, high);
    }
}

static void keep_more_than_32_bits_can_count()
{
    size_t n = (1UL << 32) + 77;
    uint32_t *x = nullptr, *y = nullptr, last = 0;
    on_gpu<uint64_t> count({0}, 0);
    SUCCEEDS(cudaMalloc(&x, 4 * n));
    SUCCEEDS(cudaMalloc(&y, 4 * n));
    SUCCEEDS(cudaMemset(x, 1, 4 * n));
    SUCCEEDS(pp_select(nullptr, n, x, 0, ~0U, y, count.data));
    SUCCEEDS(cudaMemcpy(&last, y + n - 1, 4, cudaMemcpyDeviceToHost));
    EXPECT(count.fetch()[0] == n && last == 0x01010101, "all are kept");
    cudaFree(x), cudaFree(y);
}

int main(int argc, char **argv)
{
    in_two_threads([](cudaStream_t stream, int number) {
        for (size_t n : {0, 8191, 16383, 70001}) {
            try_scan(n + number, n % 3 + number, stream);
            try_select(n + number, -1000000000, 500000000, stream);
        }
        try_select(20000, INT32_MIN, number ? INT32_MAX : INT32_MIN, stream);
    });
    if (large_wanted(argc, argv)) {
        try_scan(50000017, 3, nullptr);
        try_select(50000017, -5, 100000000, nullptr);
        keep_more_than_32_bits_can_count();
    }
    on_gpu<uint32_t> x({1, 2, 3}, 0);
    on_gpu<uint64_t> space({0}, 0);
    pp_gpu cramped = {nullptr, space.data, 1};
    EXPECT(pp_scan(nullptr, false, 3, x.data, nullptr) == PP_BAD_ARGUMENT, "y");
    EXPECT(pp_scan_cpu(false, 3, nullptr, nullptr) == PP_BAD_ARGUMENT, "CPU");
    EXPECT(pp_select(nullptr, 0, nullptr, 0, 1, nullptr, nullptr) ==
               PP_BAD_ARGUMENT,
           "no count");
    EXPECT(pp_scan(&cramped, false, 3, x.data, x.data) == PP_SMALL_WORK,
           "work");
    EXPECT(x.fetch() == words({1, 2, 3}), "a refusal wrote something");
    puts("ok");
}
