#include "testing.cuh"
#include <functional>

struct pattern {
    size_t columns;
    std::vector<int32_t> start{0}, column{};
};

// Row i has length(i) entries, and its k'th is in column place(i, k).
static pattern made(size_t rows, size_t columns,
                    const std::function<size_t(size_t)> &length,
                    const std::function<size_t(size_t, size_t)> &place)
{
    pattern p = {columns};
    for (size_t i = 0; i < rows; i++) {
        for (size_t k = 0; k < length(i); k++)
            p.column.push_back(place(i, k) % columns);
        p.start.push_back(p.column.size());
    }
    return p;
}

static size_t anywhere(size_t i, size_t k)
{
    return (i * 2654435761U + k * k * 40503 + k) % 1000003;
}

template <typename T> static std::vector<T> numbers(size_t n, bool whole)
{
    std::vector<T> x;
    for (float each : random_floats(n, n))
        x.push_back(whole ? roundf(3 * each) : each);
    return x;
}

// Small whole numbers are added exactly, so they hide no dropped entry.
template <typename T>
static void try_values(const pattern &p, pp_sparse a, bool whole,
                       cudaStream_t stream)
{
    std::vector<T> value = numbers<T>(a.entries, whole);
    std::vector<T> x = numbers<T>(a.columns, whole);
    std::vector<T> y(a.rows, whole ? 5 : NAN);
    double beta = whole ? -2 : 0;
    on_gpu<T> values(value, 1, stream), xs(x, 3, stream);
    odd_work work(pp_spmv_work(a.rows, a.entries), stream);
    pp_gpu pooled = {stream, nullptr, 0};
    a.value = values.data, a.doubles = sizeof(T) == 8;
    on_gpu<char> plan(std::vector<char>(pp_spmv_plan_bytes(&a), -1), 16,
                      stream);
    auto multiply = [&](const void *with, const pp_gpu *gpu) {
        on_gpu<T> ys(y, 1, stream);
        a.plan = with;
        SUCCEEDS(pp_spmv(gpu, &a, 3, xs.data, beta, ys.data));
        return ys.fetch();
    };
    SUCCEEDS(pp_spmv_plan(&pooled, &a, plan.data));
    std::vector<T> answers[] = {multiply(plan.data, &work.gpu),
                                multiply(nullptr, &work.gpu)};
    SUCCEEDS(pp_spmv_plan(&pooled, &a, plan.data));
    EXPECT(multiply(plan.data, &pooled) == answers[0],
           "a new plan changed the bits");
    EXPECT(multiply(nullptr, &pooled) == answers[1], "the bits changed");
    for (size_t i = 0; i < a.rows; i++) {
        long double due = 0, size = 0;
        for (int32_t k = p.start[i]; k < p.start[i + 1]; k++) {
            long double term = 3.0L * value[k] * x[p.column[k]];
            due += term, size += fabsl(term);
        }
        double bound = whole ? 0 : (a.doubles ? 0x1p-46 : 0x1p-17) * size;
        for (const std::vector<T> &answer : answers)
            EXPECT(fabsl(answer[i] - (due + 5 * beta)) <= bound,
                   "row %zu of %zu", i, a.rows);
    }
}

static void try_pattern(const pattern &p, cudaStream_t stream)
{
    on_gpu<int32_t> start(p.start, 1, stream), column(p.column, 3, stream);
    pp_sparse a = {p.start.size() - 1, p.columns, p.column.size(), start.data,
                   column.data};
    try_values<float>(p, a, true, stream);
    try_values<double>(p, a, false, stream);
}

static std::vector<pattern> patterns()
{
    auto always = [](size_t n) { return [n](size_t) { return n; }; };
    auto band = [](size_t i, size_t k) { return i + 70000 * k; };
    return {
        made(1, 1, always(1), anywhere),
        made(5000, 3, always(0), anywhere),
        made(1, 7, always(2047), anywhere), // its path just fills a tile
        made(2, 7, always(2048), anywhere),
        made(3000, 150000, always(1), band),
        made(
            70, 150000, [](size_t i) { return 127 + i / 20; }, band),
        made(700, 150000, always(3), band),
        made(700, 150000, always(3),
             [](size_t i, size_t k) { return 2 * i + k; }),
        made(700, 999, always(3),
             [](size_t i, size_t k) { return 900 - i + k; }),
        made(90, 100000, always(50),
             [](size_t i, size_t k) { return anywhere(i / 3, k); }),
        // The widest short columns, and one more.
        made(9, 65536, always(2),
             [](size_t i, size_t k) { return i % 2 * k * 65535; }),
        made(9, 65537, always(2),
             [](size_t i, size_t k) { return i % 2 * k * 65536; }),
        // A late leader with column 0, after rows that add 1.
        made(64, 65536, always(2),
             [](size_t i, size_t k) { return i % 30 + k * 65500; }),
        // Long rows among many empty ones.
        made(
            900, 5000, [](size_t i) { return i % 400 < 3 ? 200 : 0; }, band),
        made(
            800, 100000, [](size_t i) { return i % 97 ? i % 4 : i; }, anywhere),
        made(
            40, 100, [](size_t i) { return i == 17 ? 70000 : i % 2; },
            anywhere),
    };
}

static void try_refusals()
{
    on_gpu<int32_t> start({0, 1, 2}, 0), column({0, 1}, 0);
    on_gpu<double> value({1, 1}, 0), x({INFINITY, 2}, 0), y({7, 7}, 0);
    on_gpu<uint64_t> space({0}, 0);
    const pp_sparse a = {2, 2, 2, start.data, column.data, value.data, true};
    auto with = [&](auto change) {
        pp_sparse b = a;
        change(b);
        return pp_spmv(nullptr, &b, 1, x.data, 0, y.data);
    };
    pp_gpu cramped = {nullptr, space.data, 1};
    for (pp_status status : {
             pp_spmv(nullptr, nullptr, 1, x.data, 0, y.data),
             pp_spmv(nullptr, &a, 1, y.data, 0, y.data),
             pp_spmv(nullptr, &a, 1, x.data, 0, value.data),
             pp_spmv_plan(nullptr, &a, nullptr),
             pp_spmv_plan(nullptr, &a, start.data),
             with([](pp_sparse &b) { b.entries = 1UL << 31; }),
             with([](pp_sparse &b) { b.columns = 0; }),
             with([](pp_sparse &b) { b.start = nullptr; }),
             with([&](pp_sparse &b) { b.plan = (char *)space.data + 8; }),
         })
        EXPECT(status == PP_BAD_ARGUMENT, "a bad call gave %d", status);
    EXPECT(pp_spmv(&cramped, &a, 1, x.data, 0, y.data) == PP_SMALL_WORK,
           "a byte");
    SUCCEEDS(with([](pp_sparse &b) { b = {}; }));
    EXPECT(y.fetch() == std::vector<double>({7, 7}),
           "a refusal wrote something");
    SUCCEEDS(pp_spmv(nullptr, &a, 1, x.data, 0, y.data));
    EXPECT(y.fetch() == std::vector<double>({INFINITY, 2}),
           "an infinity spread");
}

int main(int argc, char **argv)
{
    std::vector<pattern> all = patterns();
    in_two_threads([&](cudaStream_t stream, int number) {
        for (size_t i = number; i < all.size(); i += 2)
            try_pattern(all[i], stream);
    });
    if (large_wanted(argc, argv))
        try_pattern(made(
                        1000003, 1000003,
                        [](size_t i) { return i % 500000 ? i % 20 : 900000; },
                        anywhere),
                    nullptr);
    try_refusals();
    puts("ok");
}
