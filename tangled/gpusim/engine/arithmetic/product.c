// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/arithmetic/formats.h"
#include "gpusim/engine/arithmetic/narrow.h"
#include "gpusim/engine/matrix.h"

static void widen_all(double *restrict to, const struct matrix *m)
{
    const struct type *t = m->type;
    const uint16_t *halves = (uint16_t *)m->data;
    const uint32_t *singles = (uint32_t *)m->data,
                   kept = ~0U << (23 - t->fraction % 24);
    int count = m->rows * m->columns;
    if (t->bytes == 2 && t->exponent == 5)
        for (int i = 0; i < count; i++)
            to[i] = from_half(halves[i]);
    else if (t->bytes == 2 && t->exponent == 8)
        for (int i = 0; i < count; i++)
            to[i] = as_float((uint32_t)halves[i] << 16);
    else if (t->bytes == 4 && t->exponent == 8)
        for (int i = 0; i < count; i++)
            to[i] = as_float(singles[i] & kept);
    else
        for (size_t i = 0; i < (size_t)count; i++) {
            uint64_t bits = 0;
            memcpy(&bits, m->data + i * t->bytes, t->bytes);
            to[i] =
                t->exponent ? widen(t, bits) : (double)(int64_t)extend(t, bits);
        }
}

INLINED float cut_to_float(double x)
{
    float near = (float)x;
    return tidy(as_float(as_bits(near) -
                         ((fabsf(near) > fabs(x)) & (fabs(x) < 0x1p128))));
}

static void narrow_all(const struct matrix *m, const double *from,
                       bool saturates)
{
    const struct type *t = m->type;
    size_t count = (size_t)m->rows * m->columns;
    for (size_t i = 0; t->fraction == 23 && i < count; i++)
        // NOLINTNEXTLINE(*CallAndMessage): multiply has set it
        ((float *)m->data)[i] = cut_to_float(from[i]);
    for (size_t i = 0; t->fraction != 23 && i < count; i++) {
        // NOLINTNEXTLINE(*uninitialized*): multiply has set it
        double x = from[i];
        uint64_t bits =
            t->exponent ? narrow(t, x, NEAREST, false)
            : saturates ? (uint64_t)(int64_t)MIN(MAX(x, INT32_MIN), INT32_MAX)
                        : (uint64_t)(int64_t)x;
        memcpy(m->data + i * t->bytes, &bits, t->bytes);
    }
}

enum { WIDTH = 8 };
#define EACH_COLUMN _Pragma("omp simd") for (int j = 0; j < WIDTH; j++)

INLINED double power_of(double x, double lowest)
{
    double power = as_double(as_long(x) & 0x7ffULL << 52);
    power = power < lowest ? lowest : power;
    return x == 0 ? 0x1p-400 : MIN(power, 0x1p200);
}

static double lowest_power(const struct type *t)
{
    return as_double((1025ULL - (1U << t->exponent >> 1)) << 52);
}

struct terms { // a row of A, or eight columns of B
    VECTOR double value[32 * WIDTH], power[32 * WIDTH];
};

INLINED void add_aligned(double *restrict sums, const double *a,
                         const double *of_a, const struct terms *b, int first,
                         int end, double lowest, int kept)
{
    VECTOR double scale[WIDTH], total[WIDTH];
    EACH_COLUMN scale[j] = power_of(sums[j], lowest);
    for (int t = first; t < end; t++)
        EACH_COLUMN
        {
            double power = of_a[t] * b->power[t * WIDTH + j];
            scale[j] = scale[j] > power ? scale[j] : power;
        }
    EACH_COLUMN
    {
        scale[j] = as_double(((2046ULL + kept) << 52) - as_long(scale[j]));
        total[j] = 0 + trunc(sums[j] * scale[j]);
    }
    for (int t = first; t < end; t++)
        EACH_COLUMN total[j] +=
            trunc(a[t] * b->value[t * WIDTH + j] * scale[j]);
    EACH_COLUMN sums[j] =
        total[j] * as_double((2046ULL << 52) - as_long(scale[j]));
}

struct rule {
    int group, kept; // terms at a time, or 0 to add in order; bits
    double lowest;   // power, of a sum
    bool cuts, late; // the total to `kept` bits; the old sum is added last
};

static void add_products(double *sums, const double *a, const double *of_a,
                         const struct terms *b, int k, struct rule rule)
{
    VECTOR double old[WIDTH];
    if (rule.late)
        EACH_COLUMN old[j] = sums[j], sums[j] = 0;
    for (int t = 0; !rule.group && t < k; t++)
        EACH_COLUMN sums[j] = fma(a[t], b->value[t * WIDTH + j], sums[j]);
    for (int t = 0; rule.group && t < k; t += rule.group) {
        if (t > 0)
            EACH_COLUMN sums[j] = cut_to_float(sums[j]);
        add_aligned(sums, a, of_a, b, t, t + rule.group, rule.lowest,
                    rule.kept);
    }
    if (rule.late)
        EACH_COLUMN sums[j] = cut_to_float(sums[j]) + (float)old[j];
    if (rule.cuts)
        EACH_COLUMN sums[j] = as_double(as_long(sums[j]) & ~0ULL << (52 - 13));
}

void multiply(AT_WARP, const struct matrix *a, const struct matrix *b,
              struct matrix *sums, bool added, bool negated)
{
    VECTOR double x[32 * 32], of_x[32 * 32], y[MOST_ELEMENTS], z[16 * 256];
    const int k = a->columns, n = sums->columns, bytes = a->type->bytes;
    struct rule rule = {!a->type->exponent || bytes == 8         ? 0
                        : begins(in->text, "wmma") && bytes == 4 ? 4
                                                                 : k,
                        a->type->exponent && bytes == 1 ? 13 : 25,
                        lowest_power(sums->type)};
    if (rule.kept == 13 && !begins(in->text, "wgmma"))
        rule.group = 16, rule.kept = 25, rule.late = true;
    rule.cuts = rule.kept == 13 && in->type[0]->bytes == 4;
    ANNOUNCE(w->launch, multiplied, w, in, sums, k, added);
    widen_all(x, a), widen_all(y, b);
    added ? widen_all(z, sums) : (void)memset(z, 0, sizeof *z * sums->rows * n);
    double lowest_a = lowest_power(a->type), lowest_b = lowest_power(b->type);
    for (int i = 0; i < a->rows * k; i++)
        of_x[i] = power_of(x[i], lowest_a), x[i] = negated ? -x[i] : x[i];
    for (ptrdiff_t first = 0; first < n; first += WIDTH) {
        struct terms columns;
        for (int j = 0; j < WIDTH; j++)
            for (int t = 0; t < k; t++)
                // NOLINTNEXTLINE(*uninitialized*): widen_all has set it
                columns.value[t * WIDTH + j] = y[(first + j) * k + t];
        for (int i = 0; i < k * WIDTH; i++)
            columns.power[i] = power_of(columns.value[i], lowest_b);
        for (ptrdiff_t i = 0; i < a->rows; i++)
            add_products(z + i * n + first, x + i * k, of_x + i * k, &columns,
                         k, rule);
    }
    sums->type = in->type[0];
    narrow_all(sums, z, in->sat);
}
