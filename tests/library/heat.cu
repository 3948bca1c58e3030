#include "testing.cuh"

typedef std::vector<float> floats;

struct plate {
    size_t rows, columns, steps, ld_in, ld_out;
    float rate;
};

static std::vector<double> in_doubles(const plate &p, const floats &start)
{
    std::vector<double> u(start.begin(), start.end()), v = u;
    for (size_t step = 0; step < p.steps; step++, u.swap(v))
        for (size_t y = 1; y + 1 < p.rows; y++)
            for (size_t x = 1, i = y * p.ld_in + 1; x + 1 < p.columns; x++, i++)
                v[i] = u[i] + p.rate * (u[i - p.ld_in] + u[i + p.ld_in] +
                                        u[i - 1] + u[i + 1] - 4 * u[i]);
    return u;
}

// What lies between the rows of the output must stay as it was.
static void compare(const plate &p, const floats &got,
                    const std::vector<double> &due, const char *where)
{
    for (size_t i = 0; i < got.size(); i++) {
        size_t y = i / p.ld_out, x = i % p.ld_out;
        double wanted = x < p.columns ? due[y * p.ld_in + x] : 7;
        EXPECT(fabs(got[i] - wanted) <= 5 * 0x1p-24 * p.steps,
               "%s, %zu by %zu, %zu steps: [%zu][%zu] is %g", where, p.rows,
               p.columns, p.steps, y, x, got[i]);
    }
}

static void try_plate(const plate &p, size_t shift, cudaStream_t stream)
{
    floats start = random_floats(p.rows * p.ld_in, p.steps);
    for (size_t i = 0; i < start.size(); i++)
        start[i] = i % p.ld_in < p.columns ? start[i] : NAN;
    floats end(p.rows * p.ld_out, 7), spare(p.rows * p.columns, NAN);
    std::vector<double> due = in_doubles(p, start);
    on_gpu<float> in(start, shift, stream), out(end, shift, stream);
    odd_work work(pp_heat_work(p.rows, p.columns), stream);
    pp_gpu pooled = {stream, nullptr, 0};
    SUCCEEDS(pp_heat(shift ? &pooled : &work.gpu, p.rows, p.columns, p.steps,
                     p.rate, in.data, p.ld_in, out.data, p.ld_out));
    compare(p, out.fetch(), due, "GPU");
    SUCCEEDS(pp_heat_cpu(p.rows, p.columns, p.steps, p.rate, start.data(),
                         p.ld_in, end.data(), p.ld_out,
                         shift ? nullptr : spare.data()));
    compare(p, end, due, "CPU");
}

int main(int argc, char **argv)
{
    in_two_threads([](cudaStream_t stream, int number) {
        const plate plates[] = {
            {0, 5, 3, 5, 5, 0.25F},           {9, 1, 5, 2, 3, 0.25F},
            {1, 300, 2, 300, 301, 0.1F},      {5, 7, 0, 9, 8, 0.1F},
            {300, 3, 31, 4, 3, 0.25F},        {70, 340, 27, 340, 344, 0.25F},
            {6, 4200, 10, 4201, 4203, 0.01F},
        };
        for (const plate &p : plates)
            try_plate(p, number, stream);
    });
    if (large_wanted(argc, argv))
        try_plate({2001, 4503, 63, 4504, 4511, 0.25F}, 0, nullptr);
    on_gpu<float> x(floats(9, 1), 0), y(floats(9, 7), 0);
    on_gpu<uint64_t> space({0}, 0);
    pp_gpu cramped = {nullptr, space.data, 1};
    EXPECT(pp_heat(nullptr, 3, 3, 1, 0.1F, x.data, 2, y.data, 3) ==
               PP_BAD_ARGUMENT,
           "a short row");
    EXPECT(pp_heat(nullptr, 3, 3, 1, 0.1F, y.data, 3, y.data, 3) ==
               PP_BAD_ARGUMENT,
           "in place");
    EXPECT(pp_heat_cpu(3, 3, 1, 0.1F, nullptr, 3, nullptr, 3, nullptr) ==
               PP_BAD_ARGUMENT,
           "on the CPU");
    EXPECT(pp_heat(&cramped, 3, 3, 3, 0.1F, x.data, 3, y.data, 3) ==
               PP_SMALL_WORK,
           "one byte");
    EXPECT(y.fetch() == floats(9, 7), "a refusal wrote something");
    puts("ok");
}
