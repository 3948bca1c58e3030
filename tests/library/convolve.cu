#include "testing.cuh"

using numbers = std::vector<int32_t>;

struct layout {
    long rows, columns, k;
    long pad_in, pad_out, shift; // elements between the rows, and before them
};

static numbers up_to(int limit, size_t count)
{
    std::mt19937 random(count);
    numbers x(count);
    for (int32_t &each : x)
        each = (int32_t)(random() % (2 * limit + 1)) - limit;
    return x;
}

static void try_layout(layout l, cudaStream_t stream)
{
    long ld_in = l.columns + l.pad_in,
         ld_out = l.rows ? l.columns + l.pad_out : 0;
    numbers in = up_to(9999, l.rows ? (l.rows - 1) * ld_in + l.columns : 0);
    numbers filter = up_to(99, l.k * l.k), before(l.rows * ld_out + 16, 12345);
    numbers due = before;
    for (long i = 0; i < l.rows; i++)
        for (long j = 0; j < l.columns; j++) {
            int32_t &sum = due[i * ld_out + j] = 0;
            for (long e = 0; e < l.k * l.k; e++) {
                long y = i + e / l.k - l.k / 2, x = j + e % l.k - l.k / 2;
                if (y >= 0 && y < l.rows && x >= 0 && x < l.columns)
                    sum += in[y * ld_in + x] * filter[e];
            }
        }
    on_gpu<int32_t> from(in, l.shift, stream), to(before, 2 * l.shift, stream);
    pp_gpu gpu = {stream, nullptr, 0};
    SUCCEEDS(pp_convolve(&gpu, l.rows, l.columns, from.data, ld_in, l.k,
                         filter.data(), to.data, ld_out));
    EXPECT(to.fetch() == due, "%ld by %ld, k = %ld", l.rows, l.columns, l.k);

    numbers room(before.size() + 32);
    int32_t *out = room.data() + -(uintptr_t)room.data() % 64 / 4 + l.shift;
    std::copy(before.begin(), before.end(), out);
    SUCCEEDS(pp_convolve_cpu(l.rows, l.columns, in.data(), ld_in, l.k,
                             filter.data(), out, ld_out));
    EXPECT(std::equal(due.begin(), due.end(), out),
           "%ld by %ld, k = %ld, on the CPU", l.rows, l.columns, l.k);
}

// A few huge inputs, under a filter whose first row cancels its last.
static void try_overflow(long k)
{
    const long side = 70;
    numbers in = up_to(9, side * side), filter(k * k, 0), due(in.size());
    filter[0] = filter[1] = 3, filter[k] = filter[k + 1] = -3;
    for (long at : {40 * side + 30, 41 * side + 30, 69 * side + 69, 45 * side})
        in[at] = at % side ? INT32_MAX : INT32_MIN;
    long marked = 0;
    for (long e = 0; e < side * side; e++) {
        int64_t sum = 0;
        for (long f : {0L, 1L, k, k + 1}) {
            long y = e / side + f / k - k / 2, x = e % side + f % k - k / 2;
            if (y >= 0 && x >= 0)
                sum += (int64_t)in[y * side + x] * filter[f];
        }
        due[e] = std::abs(sum) > INT32_MAX ? PP_NO_SUM : (int32_t)sum;
        marked += due[e] == PP_NO_SUM;
    }
    numbers out(in.size());
    on_gpu<int32_t> from(in, 0), to(out, 0);
    SUCCEEDS(pp_convolve(nullptr, side, side, from.data, side, k, filter.data(),
                         to.data, side));
    EXPECT(marked > 0 && to.fetch() == due, "huge inputs, k = %ld", k);
    pp_status status = pp_convolve_cpu(side, side, in.data(), side, k,
                                       filter.data(), out.data(), side);
    EXPECT(status == PP_OVERFLOW && out == due, "on the CPU, k = %ld", k);
}

int main(int argc, char **argv)
{
    for (long k : {3, 9, 11, 33})
        try_overflow(k);
    const layout layouts[] = {
        {0, 5, 3, 0, 0, 0},     {5, 0, 3, 0, 0, 0},   {1, 1, 9, 0, 0, 1},
        {1, 301, 3, 0, 0, 0},   {301, 1, 5, 2, 3, 1}, {19, 144, 7, 4, 16, 0},
        {19, 144, 9, 4, 16, 1}, {18, 32, 3, 1, 0, 0}, {17, 32, 5, 0, 3, 0},
        {35, 19, 1, 1, 1, 3},   {7, 40, 11, 5, 0, 2}, {21, 6, 33, 0, 1, 0},
        {37, 67, 13, 1, 2, 3},
    };
    in_two_threads([&](cudaStream_t stream, int) {
        for (layout l : layouts)
            try_layout(l, stream);
    });
    if (large_wanted(argc, argv))
        for (layout l : {layout{1080, 1920, 9, 0, 0, 0},
                         {1081, 1923, 15, 3, 1, 1},
                         {201, 333, 65, 0, 2, 1},
                         {1100003, 4, 3, 0, 0, 0}})
            try_layout(l, nullptr);
    numbers filter(9, 1), in(6, 1), out(6, 7);
    const int32_t *f = filter.data();
    const pp_status refused[] = {
        pp_convolve_cpu(2, 3, in.data(), 3, 2, f, out.data(), 3),
        pp_convolve_cpu(2, 3, in.data(), 3, 0, f, out.data(), 3),
        pp_convolve_cpu(2, 3, in.data(), 2, 3, f, out.data(), 3),
        pp_convolve_cpu(2, 3, in.data(), 3, 3, nullptr, out.data(), 3),
        pp_convolve_cpu(SIZE_MAX, 3, in.data(), 3, 3, f, out.data(), 3),
        pp_convolve(nullptr, 2, 3, in.data(), 3, SIZE_MAX, f, out.data(), 3),
        pp_convolve(nullptr, 2, 3, in.data(), 3, 3, f, out.data(), 2),
        pp_convolve(nullptr, 2, 3, nullptr, 3, 3, f, out.data(), 3),
    };
    for (const pp_status &status : refused)
        EXPECT(status == PP_BAD_ARGUMENT, "case %td", &status - refused);
    EXPECT(out == numbers(6, 7), "a refusal wrote something");
    puts("ok");
}
