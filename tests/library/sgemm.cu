#include "testing.cuh"

enum function { ON_CPU, FP32, FASTEST };

struct call {
    size_t m, n, k;
    bool turn_a = false, turn_b = false;
    float alpha = 1, beta = 0;
    size_t pad = 0, shift = 0; // elements between the rows, and before them
};

// Rows of random numbers, with NaNs between them that must never be used.
struct matrix {
    size_t ld;
    std::vector<float> x;

    matrix(size_t rows, size_t columns, size_t pad, unsigned seed)
        : ld(columns + pad),
          x(random_floats(rows && columns ? rows * ld - pad : 0, seed))
    {
        for (size_t e = 0; e < x.size(); e++)
            x[e] = e % ld < columns ? x[e] : NAN;
    }
    double at(size_t i, size_t j, bool turned) const
    {
        return turned ? x[j * ld + i] : x[i * ld + j];
    }
};

static std::vector<float> multiply(function f, call g, const matrix &a,
                                   const matrix &b, matrix c,
                                   cudaStream_t stream)
{
    if (f == ON_CPU) {
        SUCCEEDS(pp_sgemm_cpu(g.turn_a, g.turn_b, g.m, g.n, g.k, g.alpha,
                              a.x.data(), a.ld, b.x.data(), b.ld, g.beta,
                              c.x.data(), c.ld));
        return c.x;
    }
    on_gpu<float> x(a.x, g.shift, stream), y(b.x, 2 * g.shift, stream);
    on_gpu<float> z(c.x, 3 * g.shift, stream);
    auto bytes = f == FP32 ? pp_sgemm_fp32_work : pp_sgemm_work;
    odd_work work(bytes(g.turn_a, g.turn_b, g.m, g.n, g.k), stream);
    pp_gpu pooled = {stream, nullptr, 0};
    SUCCEEDS((f == FP32 ? pp_sgemm_fp32 : pp_sgemm)(
        g.shift ? &work.gpu : &pooled, g.turn_a, g.turn_b, g.m, g.n, g.k,
        g.alpha, x.data, a.ld, y.data, b.ld, g.beta, z.data, c.ld));
    return z.fetch();
}

static void try_call(function f, call g, cudaStream_t stream)
{
    matrix a(g.turn_a ? g.k : g.m, g.turn_a ? g.m : g.k, g.pad, 1);
    matrix b(g.turn_b ? g.n : g.k, g.turn_b ? g.k : g.n, 2 * g.pad, 2);
    matrix c(g.m, g.n, 3 * g.pad, 3);
    for (size_t e = 0; e < c.x.size(); e++)
        c.x[e] = e % c.ld >= g.n ? 77 : g.beta == 0 ? NAN : c.x[e];
    if (g.alpha == 0)
        a.x.assign(a.x.size(), NAN);
    std::vector<float> got = multiply(f, g, a, b, c, stream);
    for (size_t e = 0; e < got.size(); e++) {
        size_t i = e / c.ld, j = e % c.ld;
        double due = j >= g.n ? 77 : g.beta == 0 ? 0 : (double)g.beta * c.x[e];
        double size = j >= g.n ? 0 : fabs(due);
        for (size_t t = 0; t < g.k && j < g.n && g.alpha != 0; t++) {
            double term = g.alpha * a.at(i, t, g.turn_a) * b.at(t, j, g.turn_b);
            due += term, size += fabs(term);
        }
        // With random signs, far less than the contract allows.
        EXPECT(fabs(got[e] - due) <= 16 * 0x1p-24 * size,
               "function %d, %zu by %zu by %zu: [%zu][%zu] is %g, not %g", f,
               g.m, g.n, g.k, i, j, got[e], due);
    }
}

static std::vector<float> plain_call(function f, size_t m, size_t n, size_t k,
                                     const matrix &a, const matrix &b)
{
    return multiply(f, {m, n, k}, a, b, matrix(m, n, 0, 3), nullptr);
}

// Every exponent that a float can have, subnormals included, on either side.
static void try_identity(size_t lines, size_t k)
{
    matrix one(k, k, 0, 1), tall(lines, k, 0, 2), flat(k, lines, 0, 2);
    for (size_t e = 0; e < one.x.size(); e++)
        one.x[e] = e % (k + 1) == 0;
    for (size_t e = 0; e < tall.x.size(); e++) {
        int span = e < tall.x.size() / 2 ? 240 : 277; // the lift overflows
        flat.x[e] = tall.x[e] = ldexpf(tall.x[e], (int)(e % span) - 149);
    }
    EXPECT(plain_call(FASTEST, lines, k, k, tall, one) == tall.x, "%zu", lines);
    EXPECT(plain_call(FASTEST, k, lines, k, one, flat) == flat.x, "%zu", lines);
}

static void try_specials(size_t m, size_t n, size_t k)
{
    matrix a(m, k, 0, 1), b(k, n, 0, 2);
    a.x[k / 2] = INFINITY, a.x[m * k - 1] = -INFINITY, a.x[m / 2 * k] = 3e38F;
    b.x[k / 2 * n] = 0, b.x[k / 3 * n + n - 1] = NAN, b.x[n / 2] = 100;
    std::vector<float> due = plain_call(FP32, m, n, k, a, b);
    for (function f : {ON_CPU, FASTEST}) {
        std::vector<float> got = plain_call(f, m, n, k, a, b);
        for (size_t e = 0; e < got.size(); e++)
            EXPECT(std::isfinite(due[e]) ? std::isfinite(got[e])
                   : std::isnan(due[e])  ? std::isnan(got[e])
                                         : got[e] == due[e],
                   "function %d, %zu by %zu by %zu: element %zu is %g, not %g",
                   f, m, n, k, e, got[e], due[e]);
    }
}

// Sides that are log-uniform up to `longest`, and every other argument at random.
static void try_random_calls(int count, double longest, double most_terms)
{
    std::mt19937 random(7);
    auto side = [&] {
        return (size_t)pow(longest, (double)random() * 0x1p-32);
    };
    while (count) {
        call g = {side(),
                  side(),
                  side(),
                  random() % 2 == 0,
                  random() % 2 == 0,
                  -2,
                  (float)(random() % 2),
                  random() % 3,
                  random() % 4};
        if ((double)(g.m * g.n * g.k) > most_terms)
            continue;
        try_call(ON_CPU, g, nullptr), try_call(FASTEST, g, nullptr);
        matrix a(g.m, g.k, 0, 1), b(g.k, g.n, 0, 2);
        EXPECT(plain_call(FASTEST, g.m, g.n, g.k, a, b) ==
                   plain_call(FASTEST, g.m, g.n, g.k, a, b),
               "%zu by %zu by %zu changes", g.m, g.n, g.k);
        count--;
    }
}

struct batched {
    size_t m, n, k, count;
    bool turn_b, one_b; // one_b: every product has the same b
    bool side_by_side;
    float beta;
};

// The batch's a's are the blocks of one tall matrix, and so are its b's.
static void try_batch(batched g)
{
    size_t of_b = g.one_b ? 1 : g.count, b_rows = g.turn_b ? g.n : g.k;
    matrix a(g.count * g.m, g.k, 1, 1), bias(1, g.n, 0, 4);
    matrix b(of_b * b_rows, g.turn_b ? g.k : g.n, 0, 2);
    std::vector<float> c = random_floats(g.count * g.m * g.n, 3);
    on_gpu<float> x(a.x, 0), y(b.x, 0), z(c, 0), added(bias.x, 1);
    pp_sgemm_arguments all = {};
    all.m = g.m, all.n = g.n, all.k = g.k;
    all.a = x.data, all.b = y.data, all.c = z.data;
    all.transpose_b = g.turn_b, all.lda = a.ld, all.bias = added.data;
    all.scaled = g.beta != 0, all.alpha = 1, all.beta = g.beta;
    all.ldc = g.side_by_side ? g.count * g.n : g.n;
    all.batch = g.count, all.stride_a = g.m * a.ld;
    all.stride_b = g.one_b ? 0 : g.k * g.n;
    all.stride_c = g.side_by_side ? g.n : g.m * g.n;
    SUCCEEDS(pp_sgemm_with(nullptr, &all));
    std::vector<float> got = z.fetch();
    for (size_t e = 0; e < got.size(); e++) {
        size_t p = e / (g.m * g.n), i = e / g.n % g.m, j = e % g.n;
        size_t at = p * all.stride_c + i * all.ldc + j;
        double due = (double)g.beta * c[at] + bias.x[j], size = 2 + fabs(due);
        for (size_t t = 0; t < g.k; t++) {
            double term =
                a.at(p * g.m + i, t, false) *
                b.x[p * all.stride_b + (g.turn_b ? j * g.k + t : t * g.n + j)];
            due += term, size += fabs(term);
        }
        EXPECT(fabs(got[at] - due) <= 16 * 0x1p-24 * size,
               "%zu of %zu by %zu by %zu: element %zu is %g, not %g", g.count,
               g.m, g.n, g.k, e, got[at], due);
    }
    all.stride_c = g.n - 1;
    EXPECT(g.count == 1 || pp_sgemm_with(nullptr, &all) == PP_BAD_ARGUMENT,
           "c's that overlap are accepted");
    all.batch = 1, all.bias = z.data;
    EXPECT(pp_sgemm_with(nullptr, &all) == PP_BAD_ARGUMENT, "a bias inside c");
}

// One element is repaired and some panels are handed over. Each must have
// beta c added just once.
static void try_mixed_ranges(size_t m, size_t n, size_t k, float beta)
{
    matrix a(m, k, 0, 1), b(k, n, 0, 2), c(m, n, 0, 3);
    for (size_t t = 0; t < k; t++) {
        a.x[300 * k + t] *= t % 2 ? 1e-12F : 1e6F;
        for (size_t j = 70; j < 330; j += j < 256 ? 186 : 1)
            b.x[t * n + j] *= t % 2 ? 1e6F : 1e-12F;
    }
    std::vector<float> got =
        multiply(FASTEST, {m, n, k, false, false, 1, beta}, a, b, c, nullptr);
    for (size_t e = 0; e < got.size(); e++) {
        double due = beta * (double)c.x[e], size = fabs(due);
        for (size_t t = 0; t < k; t++) {
            double term = a.at(e / n, t, false) * b.at(t, e % n, false);
            due += term, size += fabs(term);
        }
        EXPECT(fabs(got[e] - due) <= 16 * 0x1p-24 * size,
               "element %zu is %g, not %g", e, got[e], due);
    }
}

static void try_arguments()
{
    on_gpu<float> x(std::vector<float>(6, 1), 0),
        c(std::vector<float>(4, 7), 0);
    float *a = x.data, *odd = (float *)((char *)a + 2);
    for (auto f : {pp_sgemm, pp_sgemm_fp32}) {
        const pp_status refused[] = {
            f(nullptr, false, false, 2, 2, 3, 1, nullptr, 3, a, 2, 0, c.data,
              2),
            f(nullptr, false, false, 2, 2, 3, 1, a, 3, odd, 2, 0, c.data, 2),
            f(nullptr, false, false, 2, 2, 3, 1, a, 3, a, 2, 0, nullptr, 2),
            f(nullptr, false, false, 2, 2, 3, 1, a, 2, a, 2, 0, c.data, 2),
            f(nullptr, false, true, 2, 2, 3, 1, a, 3, a, 2, 0, c.data, 2),
            f(nullptr, false, false, 2, 2, 3, 1, a, 3, a, 2, 0, c.data, 1),
            f(nullptr, false, false, 1UL << 31, 2, 3, 1, a, 3, a, 2, 0, c.data,
              2),
        };
        for (const pp_status &status : refused)
            EXPECT(status == PP_BAD_ARGUMENT, "case %td", &status - refused);
        SUCCEEDS(f(nullptr, false, false, 0, 0, 0, 1, nullptr, 0, nullptr, 0, 0,
                   nullptr, 0));
    }
    EXPECT(c.fetch() == std::vector<float>(4, 7), "a refusal wrote something");
}

int main(int argc, char **argv)
{
    const call calls[] = {
        {0, 3, 4},
        {3, 0, 4},
        {3, 4, 0},
        {1, 1, 1},
        {3, 4, 0, false, false, 1, 2, 1, 1},
        {5, 7, 9, true, false, 0, -1, 2, 0},
        {35, 19, 79, false, false, -2, 0.5F, 3, 1},
        {68, 132, 40, false, false, 1, 1, 4, 0},
        {67, 131, 37, true, false, 3, 0, 1, 1},
        {131, 67, 37, false, true, 1, -2, 0, 3},
        {70, 65, 130, true, true, 0.25F, 3, 2, 0},
        {1, 300, 300, false, true},
        {300, 1, 300, true, false},
    };
    in_two_threads([&](cudaStream_t stream, int number) {
        for (call g : calls)
            try_call(ON_CPU, g, stream),
                try_call(number ? FP32 : FASTEST, g, stream);
    });
    try_arguments();
    try_call(FASTEST, {701, 703, 641, true, false, -2, 0.5F, 1, 1}, nullptr);
    const batched batches[] = {
        {3, 5, 0, 2, false, false, false, 2},
        {1, 70, 300, 1, true, false, false, 0},
        {2, 3, 9000, 1, false, false, false, 1},
        {5, 7, 9, 300, true, false, true, 0},
        {33, 31, 35, 7, false, true, false, -1},
        {20, 260, 200, 140, true, true, false, 0},
    };
    for (batched g : batches)
        try_batch(g);
    try_batch({701, 703, 641, 1, true, false, false, 2}); // the largest kernels
    try_mixed_ranges(701, 703, 641, 1e-6F), try_mixed_ranges(701, 703, 641, 0);
    try_identity(3, 200), try_identity(70, 130);
    try_specials(3, 5, 900), try_specials(150, 140, 130);
    try_random_calls(40, 3000, 1e6);
    if (large_wanted(argc, argv)) {
        try_identity(16, 4096), try_identity(100, 2048),
            try_identity(2100, 2050);
        try_specials(128, 4096, 2048), try_specials(2000, 2100, 2200);
        try_random_calls(150, 16384, 1e8);
        try_batch({1500, 1030, 700, 2, true, false, true, 1});
        try_batch({512, 250, 130, 64, false, false, false, 0});
        try_mixed_ranges(1500, 1100, 900, 1e-6F);
        in_two_threads([&](cudaStream_t stream, int number) {
            for (function f : {ON_CPU, FP32, FASTEST}) {
                try_call(f, {1031, 1543, 1021, number == 0, true, 3, -1, 5, 1},
                         stream);
                try_call(f, {1024, 2048, 512, false, number == 0, 1, 0, 4, 0},
                         stream);
                try_call(f, {4200, 4300, 33, true, false, 1, 1, 1, 0}, stream);
            }
        });
    }
    puts("ok");
}
