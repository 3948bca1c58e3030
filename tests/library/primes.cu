#include "testing.cuh"

static uint64_t by_division(uint64_t limit)
{
    uint64_t count = 0;
    for (uint64_t x = 2; x <= limit; x++) {
        uint64_t d = 2;
        while (d * d <= x && x % d)
            d++;
        count += d * d > x;
    }
    return count;
}

static void try_limit(uint64_t limit, uint64_t due, cudaStream_t stream)
{
    on_gpu<uint64_t> count({12345}, 1, stream);
    odd_work work(pp_count_primes_work(limit), stream);
    pp_gpu pooled = {stream, nullptr, 0};
    SUCCEEDS(
        pp_count_primes(limit % 2 ? &work.gpu : &pooled, limit, count.data));
    EXPECT(count.fetch()[0] == due, "up to %ju", (uintmax_t)limit);
    uint64_t on_cpu = 12345;
    SUCCEEDS(pp_count_primes_cpu(limit, &on_cpu));
    EXPECT(on_cpu == due, "up to %ju on the CPU", (uintmax_t)limit);
}

int main(int argc, char **argv)
{
    in_two_threads([](cudaStream_t stream, int number) {
        for (uint64_t limit : {0, 120, 80088}) // 283 squared is 80089
            try_limit(limit + number, by_division(limit + number), stream);
    });
    if (large_wanted(argc, argv)) { // the published values of pi(x)
        try_limit(1000000000, 50847534, nullptr);
        try_limit(100000000000, 4118054813, nullptr);
    }
    on_gpu<uint64_t> count({7}, 0), space({0}, 0);
    uint64_t here = 7;
    pp_gpu cramped = {nullptr, space.data, 8};
    const pp_status refused[] = {
        pp_count_primes(nullptr, PP_LARGEST_LIMIT + 1, count.data),
        pp_count_primes(nullptr, 10, nullptr),
        pp_count_primes_cpu(UINT64_MAX, &here),
        pp_count_primes_cpu(10, nullptr),
    };
    for (const pp_status &status : refused)
        EXPECT(status == PP_BAD_ARGUMENT, "case %td", &status - refused);
    EXPECT(pp_count_primes(&cramped, 10000, count.data) == PP_SMALL_WORK,
           "8 bytes");
    EXPECT(count.fetch()[0] == 7 && here == 7, "a refusal wrote something");
    puts("ok");
}
