// Every function refuses an output, or working space, that lies over another array.
#include "testing.cuh"

// Whether two matrices of floats share an element, by marking them.
static bool share(size_t at, size_t rows, size_t pitch, size_t other,
                  size_t columns, size_t other_pitch)
{
    bool used[200] = {}, found = false;
    for (size_t e = 0; e < rows * columns; e++)
        used[at + e / columns * pitch + e % columns] = true;
    for (size_t e = 0; e < rows * columns; e++)
        found |= used[other + e / columns * other_pitch + e % columns];
    return found;
}

static void try_every_interleaving()
{
    float x[200] = {};
    for (size_t pitch = 3; pitch < 10; pitch++)
        for (size_t other_pitch = 3; other_pitch < 10; other_pitch++)
            for (size_t at = 0; at < 80; at++) {
                pp_status status = pp_heat_cpu(4, 3, 1, 0.25, x + 40, pitch,
                                               x + at, other_pitch, nullptr);
                bool shared = share(40, 4, pitch, at, 3, other_pitch);
                EXPECT(status == (shared ? PP_BAD_ARGUMENT : PP_OK),
                       "pitches %zu and %zu, at %zu", pitch, other_pitch, at);
            }
}

static pp_status no_stage(void *, void *, size_t, size_t, void *)
{
    return PP_OK;
}

int main()
{
    try_every_interleaving();
    std::vector<float> before = random_floats(4096, 1), host = before;
    on_gpu<float> space(before, 0);
    float *f = space.data, *g = f + 1024, *h = host.data();
    auto *u = (uint32_t *)f, *v = (uint32_t *)g, *w = v + 1024;
    auto *i = (int32_t *)f, *j = (int32_t *)h, *filter = j + 1024;
    auto *count = (uint64_t *)w;
    pp_gpu over = {nullptr, f, 4096};
    const pp_status refused[] = {
        pp_sgemm(nullptr, 0, 0, 4, 4, 4, 1, f, 4, g, 4, 0, f + 15, 4),
        pp_sgemm_fp32(nullptr, 0, 1, 4, 4, 4, 1, f, 4, g, 4, 0, g - 15, 4),
        pp_sgemm_fp32(&over, 1, 0, 4, 4, 4, 1, f, 4, g, 4, 0, g + 16, 4),
        pp_sgemm_cpu(0, 0, 4, 4, 4, 1, h, 4, h, 4, 0, h, 4),
        pp_attention(nullptr, PP_FP32, 0, 1, 2, 2, 8, 8, 1, f, f, g, g + 8),
        pp_transpose(nullptr, 4, 4, f, 4, f, 4),
        pp_conjugate_transpose(nullptr, 4, 4, f, 4, f + 31, 4),
        pp_sum(nullptr, 9, f, f + 8),
        pp_sum(&over, 9, f, g),
        pp_sum_cpu(9, h, h),
        pp_scan(nullptr, false, 9, u, u + 1),
        pp_scan(&over, false, 9, u, u),
        pp_scan_cpu(false, 9, (uint32_t *)h + 1, (uint32_t *)h),
        pp_select(nullptr, 9, u, 0, 1, u, count),
        pp_select(nullptr, 9, u, 0, 1, w, count),
        pp_select_flagged(nullptr, 9, u, (uint8_t *)v, v + 2, count),
        pp_sort(nullptr, nullptr, 9, u, u + 8),
        pp_sort_pairs(nullptr, nullptr, 9, u, v, 4, w, v + 8),
        pp_heat(nullptr, 4, 4, 1, 0.25, f, 4, f + 1, 4),
        pp_heat_cpu(4, 4, 99, 0.25, h, 4, h + 16, 4, h + 31),
        pp_pipeline(nullptr, 9, 4, h, h + 1, 3, no_stage, nullptr),
        pp_histogram(nullptr, 9, u, g, 4, g + 8),
        pp_convolve(nullptr, 4, 4, i, 4, 3, filter, i, 4),
        pp_convolve_cpu(4, 4, j, 4, 3, filter, j + 4, 4),
        pp_convolve_cpu(4, 4, j, 4, 3, filter, filter + 8, 4),
        pp_count_primes(&over, 1000, (uint64_t *)f),
    };
    for (const pp_status &status : refused)
        EXPECT(status == PP_BAD_ARGUMENT, "case %td", &status - refused);
    EXPECT(space.fetch() == before && host == before, "a refusal wrote");
    puts("ok");
}
