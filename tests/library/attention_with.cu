// pp_attention_with and pp_attention_backward, against plain doubles.
#include "testing.cuh"
#include <cuda_fp16.h>
#include <numeric>

using numbers = std::vector<double>;
enum hiding { NOTHING, CAUSAL, MASK, BIAS, SHARED_BIAS, LENGTHS };

// A token's heads lie side by side, with a gap after each if d is odd.
struct array {
    size_t heads, rows, d, pitch = d + d % 2 * 2;
    numbers x;

    array(size_t batch, size_t h, size_t r, size_t columns, unsigned seed)
        : heads(h), rows(r), d(columns)
    {
        for (float each : random_floats(batch * heads * rows * pitch, seed))
            x.push_back(seed ? (float)(__half)(2 * each) : 0);
    }

    double *row(size_t b, size_t h, size_t i)
    {
        return x.data() + ((b * rows + i) * heads + h) * pitch;
    }

    pp_strides strides() const
    {
        return {rows * heads * pitch, pitch, heads * pitch};
    }
};

struct problem {
    hiding how;
    size_t batch, heads, key_heads, m, n, dk, dv;
    array q{batch, heads, m, dk, 1}, k{batch, key_heads, n, dk, 2};
    array v{batch, key_heads, n, dv, 3}, dr{batch, heads, m, dv, 4};
    array r{batch, heads, m, dv, 0}, dq{batch, heads, m, dk, 0};
    array dk_{batch, key_heads, n, dk, 0}, dv_{batch, key_heads, n, dv, 0};
    size_t planes = how == SHARED_BIAS ? heads : batch * heads;
    numbers bias = array(planes, 1, m *n, 2, 5).x;
    numbers dbias = numbers(planes * m * n), log_sums = {};
    std::vector<int32_t> lengths = {};

    bool biased() const
    {
        return how == BIAS || how == SHARED_BIAS;
    }

    // Every mask hides key 1 from all queries, and all keys from query 2.
    bool sees(size_t b, size_t i, size_t j) const
    {
        if (how == MASK || biased())
            return j != 1 && i != 2 && (i * 7 + j * 3) % 5 != 0;
        return how == CAUSAL ? j <= i : how != LENGTHS || (int)j < lengths[b];
    }

    void spoil_what_is_hidden()
    {
        for (size_t b = 0; b < batch; b++)
            for (size_t j = 0; j < n; j++) {
                bool seen = false;
                for (size_t i = 0; i < m; i++)
                    seen |= sees(b, i, j);
                for (size_t h = 0; h < key_heads && !seen; h++)
                    k.row(b, h, j)[0] = NAN, v.row(b, h, j)[dv - 1] = INFINITY;
            }
    }

    void solve_row(size_t b, size_t h, size_t i)
    {
        auto dot = [](const double *x, const double *y, size_t d) {
            return std::inner_product(x, x + d, y, 0.0);
        };
        auto add = [](double *to, double by, const double *x, size_t d) {
            for (size_t t = 0; t < d; t++)
                to[t] += by * x[t];
        };
        size_t g = h / (heads / key_heads),
               at = ((b * heads + h) % planes * m + i) * n;
        double c = 1 / sqrt((double)dk), sum = 0;
        numbers p(n);
        for (size_t j = 0; j < n; j++)
            if (!sees(b, i, j))
                bias[at + j] = biased() ? -INFINITY : 0;
            else
                sum += p[j] = exp(c * dot(q.row(b, h, i), k.row(b, g, j), dk) +
                                  (biased() ? bias[at + j] : 0));
        log_sums.push_back(sum > 0 ? log(sum) : INFINITY);
        for (size_t j = 0; j < n; j++)
            if (sees(b, i, j))
                add(r.row(b, h, i), p[j] /= sum, v.row(b, g, j), dv);
        double delta = dot(dr.row(b, h, i), r.row(b, h, i), dv);
        for (size_t j = 0; j < n; j++)
            if (sees(b, i, j)) {
                double ds =
                    p[j] * (dot(dr.row(b, h, i), v.row(b, g, j), dv) - delta);
                add(dq.row(b, h, i), c * ds, k.row(b, g, j), dk);
                add(dk_.row(b, g, j), c * ds, q.row(b, h, i), dk);
                add(dv_.row(b, g, j), p[j], dr.row(b, h, i), dv);
                dbias[at + j] += ds;
            }
    }
};

template <typename T> static std::vector<T> stored(const numbers &x)
{
    std::vector<T> y;
    for (double each : x)
        y.push_back((T)(float)each);
    return y;
}

// An output starts as 7s. Its gaps must stay so.
template <typename T> struct output : on_gpu<T> {
    explicit output(const numbers &like)
        : on_gpu<T>(stored<T>(numbers(like.size(), 7)), 0)
    {
    }

    void expect(const char *what, const problem &p, const numbers &due,
                double allowed, const array *shape = nullptr) const
    {
        std::vector<T> got = this->fetch();
        for (size_t e = 0; e < due.size(); e++) {
            double x = sizeof(T) == 2 ? (double)(float)got[e] : (double)got[e];
            double y = shape && e % shape->pitch >= shape->d ? 7 : due[e];
            EXPECT(x == y || fabs(x - y) <= allowed * (1 + fabs(y)),
                   "%s[%zu] is %g, not %g; case %d, %zu bytes, %zux%zux%zux%zu",
                   what, e, x, y, p.how, sizeof(T), p.m, p.n, p.dk, p.dv);
        }
    }
};

static void go_backward(const problem &p, const pp_attention_arguments &x)
{
    on_gpu<float> dr(stored<float>(p.dr.x), 0);
    std::vector<float> before;
    for (int turn = 0; turn < 2; turn++) {
        output<float> dq(p.dq.x), dk(p.dk_.x), dv(p.dv_.x), dbias(p.dbias);
        pp_attention_gradients d = {};
        d.r = dr.data, d.q = dq.data, d.k = dk.data, d.v = dv.data;
        d.of_r = x.of_r, d.of_q = x.of_q, d.of_k = x.of_k, d.of_v = x.of_v;
        d.bias = p.biased() ? dbias.data : nullptr;
        d.summed_over_batch = p.how == SHARED_BIAS;
        odd_work work(pp_attention_backward_work(&x, &d), nullptr);
        pp_gpu cramped = {nullptr, work.space.data, 8};
        EXPECT(pp_attention_backward(&cramped, &x, &d) == PP_SMALL_WORK,
               "room");
        SUCCEEDS(pp_attention_backward(turn ? &work.gpu : nullptr, &x, &d));
        dq.expect("dq", p, p.dq.x, 1e-5, &p.dq);
        dk.expect("dk", p, p.dk_.x, 1e-5, &p.dk_);
        dv.expect("dv", p, p.dv_.x, 1e-5, &p.dv_);
        if (d.bias)
            dbias.expect("dbias", p, p.dbias, 1e-5);
        EXPECT(!turn || before == dk.fetch(), "the bits differ");
        before = dk.fetch();
        if (p.m * p.n < 10000)
            break;
    }
}

template <typename T> static void go_forward(const problem &p)
{
    on_gpu<T> q(stored<T>(p.q.x), 0), k(stored<T>(p.k.x), 0);
    on_gpu<T> v(stored<T>(p.v.x), 0), bias(stored<T>(p.bias), 0);
    std::vector<char> seen;
    for (size_t e = 0; e < p.m * p.n; e++)
        seen.push_back((char)p.sees(0, e / p.n, e % p.n));
    on_gpu<char> mask(seen, 0);
    on_gpu<int32_t> lengths(p.lengths, 0);
    output<T> r(p.r.x);
    output<double> log_sums(p.log_sums);
    pp_attention_arguments x = {};
    x.precision = sizeof(T) == 2 ? PP_FP16 : sizeof(T) == 4 ? PP_FP32 : PP_FP64;
    x.batch = p.batch, x.heads = p.heads, x.key_heads = p.key_heads;
    x.m = p.m, x.n = p.n, x.dk = p.dk, x.dv = p.dv, x.causal = p.how == CAUSAL;
    x.q = q.data, x.k = k.data, x.v = v.data, x.r = r.data;
    x.of_q = p.q.strides(), x.of_k = p.k.strides();
    x.of_v = p.v.strides(), x.of_r = p.r.strides();
    x.mask = p.how == MASK ? (const bool *)mask.data : nullptr;
    x.bias = p.biased() ? bias.data : nullptr;
    x.of_mask = {p.how == BIAS ? p.heads * p.m * p.n : 0,
                 p.biased() ? p.m * p.n : 0, p.n};
    x.lengths = p.how == LENGTHS ? lengths.data : nullptr;
    x.log_sums = log_sums.data, x.long_log_sums = true;
    odd_work work(
        pp_attention_work(x.precision, p.batch * p.heads, p.m, p.n, p.dk, p.dv),
        nullptr);
    SUCCEEDS(pp_attention_with(&work.gpu, &x));
    double allowed = sizeof(T) == 2 ? 2e-3 : sizeof(T) == 4 ? 3e-6 : 1e-13;
    r.expect("r", p, p.r.x, allowed, &p.r);
    log_sums.expect("log_sums", p, p.log_sums, allowed);
    if (sizeof(T) == 4)
        go_backward(p, x);
}

static void try_problem(problem p, bool spoilt)
{
    for (size_t b = 0; b < p.batch; b++)
        p.lengths.push_back(b == 1 ? 0 : (int)(p.n * 2 / 3));
    if (spoilt)
        p.spoil_what_is_hidden();
    for (size_t row = 0; row < p.batch * p.heads * p.m; row++)
        p.solve_row(row / p.m / p.heads, row / p.m % p.heads, row % p.m);
    go_forward<__half>(p), go_forward<float>(p), go_forward<double>(p);
}

static void try_refusals()
{
    on_gpu<float> x(std::vector<float>(400, 1), 0);
    float *f = x.data;
    pp_attention_arguments good = {};
    good.precision = PP_FP32, good.heads = 2,
    good.m = good.n = good.dk = good.dv = 2;
    good.q = good.k = good.v = f, good.r = f + 50, good.log_sums = f + 100;
    pp_attention_gradients fine = {};
    fine.r = f, fine.q = f + 150, fine.k = f + 200, fine.v = f + 250;
    SUCCEEDS(pp_attention_with(nullptr, &good));
    SUCCEEDS(pp_attention_backward(nullptr, &good, &fine));
    std::vector<pp_attention_arguments> bad(5, good);
    bad[0].key_heads = 3;
    bad[1].mask = (const bool *)f, bad[1].bias = f;
    bad[2].of_r = {0, 1, 2}; // its heads overlap
    bad[3].log_sums = f + 51;
    bad[4].scale = -1;
    for (size_t e = 0; e < bad.size(); e++)
        EXPECT(pp_attention_with(nullptr, &bad[e]) == PP_BAD_ARGUMENT, "%zu",
               e);
    bad.assign(4, good);
    std::vector<pp_attention_gradients> wrong(4, fine);
    bad[0].precision = PP_FP16;
    bad[1].log_sums = nullptr;
    wrong[2].bias = f + 300; // with no bias
    wrong[3].k = fine.v + 1;
    for (size_t e = 0; e < bad.size(); e++)
        EXPECT(pp_attention_backward(nullptr, &bad[e], &wrong[e]) ==
                   PP_BAD_ARGUMENT,
               "%zu", e);
}

static void try_large(hiding how, bool spoilt)
{
    try_problem({how, 3, 4, 2, 700, 900, 64, 64}, spoilt);
    try_problem({how, 2, 2, 2, 1100, 500, 99, 128}, spoilt);
    try_problem({how, 40, 4, 4, 50, 61, 32, 24}, spoilt);
    try_problem({how, 2, 4, 1, 2, 5000, 128, 128}, spoilt);
}

int main(int argc, char **argv)
{
    std::vector<std::thread> large;
    try_refusals();
    for (hiding how : {NOTHING, CAUSAL, MASK, BIAS, SHARED_BIAS, LENGTHS}) {
        size_t m = how == CAUSAL ? 70 : 1, n = how == CAUSAL ? 9 : 300;
        try_problem({how, 2, 2, 1, 5, 70, 7, 8}, true);
        try_problem({how, 2, 1, 1, m, n, 8, 3}, how == MASK);
        if (how == MASK)
            try_problem({how, 1, 2, 1, 4, 6, 130, 5}, true);
        for (int spoilt = 0; spoilt < 2 * large_wanted(argc, argv); spoilt++)
            large.emplace_back(try_large, how, spoilt);
    }
    for (std::thread &each : large)
        each.join();
    puts("ok");
}
