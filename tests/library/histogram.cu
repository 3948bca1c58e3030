#include "testing.cuh"

// The values are small whole numbers, so every order of adding gives one answer.
static void try_table(size_t n, size_t bins, size_t shift, cudaStream_t stream)
{
    const float guard = -77;
    std::mt19937 random(n + bins);
    std::vector<uint32_t> indices(n);
    std::vector<float> values(n), due(bins + 2, 0), before(bins + 2, NAN);
    due[0] = due[bins + 1] = before[0] = before[bins + 1] = guard;
    for (size_t i = 0; i < n; i++) {
        uint32_t kind = random() % 64, any = random() % (bins + 1);
        indices[i] = kind == 0 ? ~any : kind == 1 ? bins - 1 : any;
        values[i] = (float)(random() % 7) - 3;
        if (indices[i] < bins)
            due[1 + indices[i]] += values[i];
    }
    on_gpu<uint32_t> ind(indices, shift, stream);
    on_gpu<float> val(values, 2 * shift, stream), table(before, shift, stream);
    odd_work work(pp_histogram_work(n, bins), stream);
    pp_gpu pooled = {stream, nullptr, 0};
    SUCCEEDS(pp_histogram(shift ? &work.gpu : &pooled, n, ind.data, val.data,
                          bins, table.data + 1));
    EXPECT(table.fetch() == due, "%zu pairs in %zu bins", n, bins);
}

int main(int argc, char **argv)
{
    in_two_threads([](cudaStream_t stream, int number) {
        for (size_t bins : {0, 1, 256, 12288, 12289})
            for (size_t n : {0, 1, 30011})
                try_table(n, bins, number, stream);
    });
    size_t enough = 1 << 23; // to be partitioned
    EXPECT(pp_histogram_work(enough, 50021) > 0, "this is not partitioned");
    if (large_wanted(argc, argv))
        in_two_threads([=](cudaStream_t stream, int number) {
            try_table(enough, 50021, number, stream);
            try_table(50000017, 256, number, stream);
            try_table(50000017, 90000049, number, stream);
        });
    on_gpu<uint32_t> ind({0, 1}, 0);
    on_gpu<float> val({1, 1}, 0), table({7, 7}, 0);
    const pp_status refused[] = {
        pp_histogram(nullptr, 2, nullptr, val.data, 2, table.data),
        pp_histogram(nullptr, 2, ind.data, nullptr, 2, table.data),
        pp_histogram(nullptr, 2, ind.data, val.data, 2, nullptr),
        pp_histogram(nullptr, 2, ind.data, val.data, 1UL << 32, table.data),
        pp_histogram(nullptr, 1UL << 41, ind.data, val.data, 2, table.data),
    };
    for (const pp_status &status : refused)
        EXPECT(status == PP_BAD_ARGUMENT, "case %td", &status - refused);
    on_gpu<uint64_t> space({0}, 0);
    pp_gpu cramped = {nullptr, space.data, 8};
    on_gpu<uint32_t> many(std::vector<uint32_t>(enough), 0);
    on_gpu<float> wide(std::vector<float>(50021, 7), 0);
    EXPECT(pp_histogram(&cramped, enough, many.data, (float *)many.data, 50021,
                        wide.data) == PP_SMALL_WORK,
           "8 bytes");
    EXPECT(wide.fetch()[0] == 7, "too little space, yet it wrote something");
    EXPECT(table.fetch()[0] == 7, "a refusal wrote something");
    puts("ok");
}
