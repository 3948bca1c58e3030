#include "testing.cuh"
#include <cuda_fp16.h>
#include <functional>

struct problem {
    size_t heads, m, n, dk, dv;
    bool causal = false;
    double scale = 0.3;
    std::vector<float> q = random_floats(heads * m * dk, 1);
    std::vector<float> k = random_floats(heads * n * dk, 2);
    std::vector<float> v = random_floats(heads * n * dv, 3);
};

template <typename T> constexpr pp_precision precision_of()
{
    return sizeof(T) == 2 ? PP_FP16 : sizeof(T) == 4 ? PP_FP32 : PP_FP64;
}

// An odd shift misaligns the arrays, and supplies the working space.
template <typename T>
static std::vector<double> attend(const problem &p, size_t shift,
                                  cudaStream_t stream = nullptr)
{
    auto in = [](const std::vector<float> &x) {
        return std::vector<T>(x.begin(), x.end());
    };
    on_gpu<T> q(in(p.q), shift, stream), k(in(p.k), shift, stream);
    on_gpu<T> v(in(p.v), shift, stream);
    on_gpu<T> r(std::vector<T>(p.heads * p.m * p.dv, (T)NAN), shift, stream);
    size_t bytes =
        pp_attention_work(precision_of<T>(), p.heads, p.m, p.n, p.dk, p.dv);
    odd_work work(bytes, stream);
    pp_gpu pooled = {stream, nullptr, 0};
    SUCCEEDS(pp_attention(shift % 2 ? &work.gpu : &pooled, precision_of<T>(),
                          p.causal, p.heads, p.m, p.n, p.dk, p.dv, p.scale,
                          q.data, k.data, v.data, r.data));
    std::vector<double> got;
    for (T each : r.fetch())
        got.push_back(sizeof(T) == 2 ? (double)(float)each : (double)each);
    return got;
}

template <typename T>
static std::vector<long double> row_due(const problem &p, size_t row)
{
    auto stored = [](float x) { return (long double)(float)(T)x; };
    size_t first = row / p.m * p.n, i = row % p.m;
    std::vector<long double> s(p.causal ? std::min(i + 1, p.n) : p.n), r(p.dv);
    long double top = -INFINITY, sum = 0;
    for (size_t j = 0; j < s.size(); j++) {
        for (size_t t = 0; t < p.dk; t++)
            s[j] += stored(p.q[row * p.dk + t]) *
                    stored(p.k[(first + j) * p.dk + t]);
        top = fmaxl(top, s[j] *= p.scale);
    }
    for (long double &each : s)
        sum += each = expl(each - top);
    for (size_t j = 0; j < s.size(); j++)
        for (size_t t = 0; t < p.dv; t++)
            r[t] += s[j] / sum * stored(p.v[(first + j) * p.dv + t]);
    return r;
}

// Each row must be right beside its own largest result, or beside `least`.
template <typename T>
static void expect_right(const char *what, const problem &p, size_t shift = 0,
                         cudaStream_t stream = nullptr, double least = 0.1)
{
    double allowed = sizeof(T) == 2 ? 2e-3 : sizeof(T) == 4 ? 1e-5 : 1e-13;
    std::vector<double> got = attend<T>(p, shift, stream);
    size_t rows = p.heads * p.m, step = rows < 2000 ? 1 : rows / 199;
    for (size_t row = 0; row < rows; row += step) {
        std::vector<long double> due = row_due<T>(p, row);
        long double largest = least;
        for (long double each : due)
            largest = fmaxl(largest, fabsl(each));
        for (size_t t = 0; t < p.dv; t++)
            EXPECT(fabsl(got[row * p.dv + t] - due[t]) <= allowed * largest,
                   "%s, %zu bytes, %zux%zux%zux%zux%zu: [%zu][%zu] is %g, not "
                   "%Lg",
                   what, sizeof(T), p.heads, p.m, p.n, p.dk, p.dv, row, t,
                   got[row * p.dv + t], due[t]);
    }
}

template <typename T> static void try_shapes(cudaStream_t stream, int number)
{
    const size_t shapes[][5] = {{1, 1, 1, 1, 1},     {3, 5, 7, 8, 24},
                                {1, 130, 131, 5, 8}, {1, 2, 800, 16, 3},
                                {1, 3, 70, 65, 256}, {1, 2, 3, 256, 2},
                                {1, 2, 3, 257, 300}, {2, 3, 4, 0, 2}};
    for (const auto &s : shapes)
        expect_right<T>("plain", {s[0], s[1], s[2], s[3], s[4], number == 1},
                        number, stream);
}

template <typename T> static void try_hard_scores()
{
    // Each tile of keys has scores far above the last one's.
    problem rising = {1, 2, 400, 8, 8};
    for (size_t j = 0; j < rising.n; j++)
        rising.k[j * rising.dk] = (float)(2 * (j - j % 32));
    rising.q[0] = 1, rising.q[rising.dk] = -1;
    for (size_t t = 1; t < rising.dk; t++)
        rising.q[t] = rising.q[rising.dk + t] = 0;
    expect_right<T>("rising and falling", rising);

    problem tied = {1, 1, 300, 1, 8};
    tied.q[0] = 60000, tied.k.assign(tied.n, -50016);
    tied.k[3] = tied.k[290] = -49984;
    expect_right<T>("a tie of huge scores", tied);

    problem faint = {1, 3, 5, 4, 4, true, 1e-60};
    expect_right<T>("a tiny scale", faint);
}

static void try_floats_of_any_range()
{
    auto changed = [](const std::function<void(problem &)> &change) {
        problem p = {2, 9, 20, 8, 8, true};
        change(p);
        return p;
    };
    auto scale = [](std::vector<float> &x, size_t from, size_t to, float by) {
        for (size_t e = from; e < to; e++)
            x[e] *= by;
    };
    const std::pair<const char *, problem> cases[] = {
        {"large and small", changed([&](problem &p) {
             scale(p.q, 0, p.q.size(), 1e-35F);
             scale(p.k, 0, p.k.size(), 1e35F);
             scale(p.v, 0, 160, 1e36F), scale(p.v, 160, 320, 1e-36F);
         })},
        {"faint queries", changed([&](problem &p) {
             scale(p.q, 0, p.q.size(), 1e-37F);
             scale(p.k, 0, p.k.size(), 1e30F), p.scale = 1e7;
         })},
        {"scores far below zero", changed([](problem &p) {
             for (float &x : p.q)
                 x = 1e17F * (1 + fabsf(x));
             for (float &x : p.k)
                 x = -1e17F * (1 + fabsf(x));
         })},
        {"a hidden value", changed([](problem &p) { p.v[8 * 5 + 3] = 1e30F; })},
        {"a hidden key", changed([](problem &p) { p.k[p.dk * 19] = 1e30F; })},
        {"a faint first value",
         changed([&](problem &p) { scale(p.v, 0, 8, 1e-20F); })},
        {"no values", changed([&](problem &p) { scale(p.v, 0, 160, 0); })},
        {"no queries", changed([&](problem &p) { scale(p.q, 0, 16, 0); })},
    };
    for (const auto &[what, p] : cases)
        expect_right<float>(what, p, 0, nullptr, 0);
}

template <typename T> static void try_not_numbers()
{
    problem p = {2, 3, 40, 8, 8};
    p.q[8] = NAN, p.v[p.n * p.dv + 2] = INFINITY;
    std::vector<double> r = attend<T>(p, 0);
    for (size_t e = 0; e < r.size(); e++) {
        bool spoiled = e / 8 == 1 || (e / 8 >= 3 && e % 8 == 2);
        EXPECT(std::isfinite(r[e]) != spoiled, "%zu is %g", e, r[e]);
    }
}

static void try_refusals()
{
    on_gpu<float> x(std::vector<float>(8, 1), 0), r({7, 7}, 0);
    auto call = [&](const pp_gpu *gpu, int precision, size_t heads, size_t n,
                    double scale, const void *q) {
        return pp_attention(gpu, (pp_precision)precision, false, heads, 1, n, 2,
                            2, scale, q, x.data, x.data, r.data);
    };
    for (double scale : {0.0, -1.0, (double)NAN, (double)INFINITY})
        EXPECT(call(nullptr, PP_FP32, 1, 1, scale, x.data) == PP_BAD_ARGUMENT,
               "a scale of %g", scale);
    EXPECT(call(nullptr, 3, 1, 1, 1, x.data) == PP_BAD_ARGUMENT, "precision");
    EXPECT(call(nullptr, PP_FP32, 1, 1, 1, nullptr) == PP_BAD_ARGUMENT, "no q");
    EXPECT(call(nullptr, PP_FP32, 1, 1, 1, (char *)x.data + 2) ==
               PP_BAD_ARGUMENT,
           "half a float");
    EXPECT(call(nullptr, PP_FP32, 65536, 65536, 1, x.data) == PP_BAD_ARGUMENT,
           "2^32 keys");
    SUCCEEDS(call(nullptr, PP_FP32, 0, 1, 1, nullptr));
    EXPECT(r.fetch()[0] == 7, "a refusal wrote something");
    on_gpu<uint64_t> space({0}, 0);
    pp_gpu cramped = {nullptr, space.data, 1};
    pp_status status = call(&cramped, PP_FP32, 1, 1, 1, x.data);
    // A card without the tensor cores needs no working space.
    EXPECT(status == PP_SMALL_WORK ? r.fetch()[0] == 7 : r.fetch()[0] == 1,
           "status %d", status);
    SUCCEEDS(call(nullptr, PP_FP32, 1, 0, 1, x.data));
    EXPECT(r.fetch()[1] == 0, "no keys");
    size_t shorter = pp_attention_work(PP_FP32, 1, 1 << 20, 1 << 20, 128, 128);
    size_t longer = pp_attention_work(PP_FP32, 1, 1 << 21, 1 << 21, 128, 128);
    EXPECT(longer <= 2 * shorter && shorter < 1600UL << 20, "%zu", shorter);
}

template <typename T> static void try_precision(bool large)
{
    in_two_threads(try_shapes<T>);
    try_hard_scores<T>();
    try_not_numbers<T>();
    if (!large)
        return;
    for (bool causal : {false, true}) {
        problem p = {5, 3001, 2999, 120, 72, causal};
        expect_right<T>("large", p, causal);
        EXPECT(attend<T>(p, 0) == attend<T>(p, 1), "the bits differ");
    }
    expect_right<T>("long", {1, 3, 1000003, 8, 8});
}

int main(int argc, char **argv)
{
    try_precision<__half>(large_wanted(argc, argv));
    try_precision<float>(large_wanted(argc, argv));
    try_precision<double>(large_wanted(argc, argv));
    try_floats_of_any_range();
    try_refusals();
    puts("ok");
}
