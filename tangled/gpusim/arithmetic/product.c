// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/arithmetic/formats.h"
#include "gpusim/arithmetic/product.h"
#include "gpusim/memory/unset.h"
#include <math.h>

int run_in_factor(const struct type *t)
{
    return MAX(4 / t->bytes, 1);
}

void place_of(const struct matrix *m, int run, unsigned lane, int element,
              int *row, int *column)
{
    int step = element / run, down = m->rows / 8;
    *row = (int)lane / 4 + 8 * (step % down);
    *column =
        ((step / down * 4 + (int)lane % 4) * run + element % run) % m->columns;
}

void set_element(struct matrix *m, int row, int column, const struct payload *p,
                 int at)
{
    const struct type *t = m->type;
    uint64_t bits = 0;
    for (int i = t->bytes; i-- > 0;)
        bits = bits << 8 | p->data[at + i];
    m->values[row * m->columns + column] =
        t->family == 'f' ? widen(t, bits) : (double)(int64_t)extend(t, bits);
    m->origins[row * m->columns + column] = p->state[at];
}

void gather(AT_WARP, struct matrix *m, const struct operand *o, int run)
{
    int each = run_in_factor(m->type), bytes = m->type->bytes, row, column;
    (void)in;
    for (unsigned l = 0; l < 32; l++)
        for (int e = 0; e < m->rows * m->columns / 32; e++) {
            struct payload p;
            pack(w, &o->list[e / each % o->count], l, &p, 0, each * bytes);
            place_of(m, run, l, e, &row, &column);
            set_element(m, row, column, &p, e % each * bytes);
        }
}

void scatter(AT_WARP, const struct matrix *m, const struct operand *o)
{
    const struct type *t = m->type;
    int each = run_in_factor(t), row, column;
    for (unsigned l = 0; l < 32; l++)
        for (int r = 0; r < o->count; r++) {
            uint64_t bits = 0;
            uint8_t origin = SET;
            for (int e = each; e-- > 0;) {
                place_of(m, 2, l, r * each + e, &row, &column);
                double x = m->values[row * m->columns + column];
                x = in->sat && t->family != 'f'
                        ? MIN(MAX(x, INT32_MIN), INT32_MAX)
                        : x;
                bits = bits << 16 |
                       (t->family != 'f'
                            ? (uint64_t)(int64_t)x
                            : narrow(t, x,
                                     t->bytes == 4 && !(fabs(x) >= 0x1p128)
                                         ? TO_ZERO
                                         : NEAREST,
                                     false));
                origin = origin == SET ? m->origins[row * m->columns + column]
                                       : origin;
            }
            put(w, &o->list[r], l, bits);
            mark_unset(w, &o->list[r], 1U << l, origin == SET ? 0 : ALL_LANES,
                       origin);
        }
}

static void find_exponents(const struct matrix *m, int *exponents)
{
    int lowest = 2 - (1 << (m->type->exponent - 1));
    for (int i = 0; i < m->rows * m->columns; i++) {
        uint64_t bits;
        memcpy(&bits, &m->values[i], sizeof bits);
        int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
        exponents[i] =
            m->values[i] == 0 ? -400 : MIN(MAX(exponent, lowest), 200);
    }
}

static double aligned_sum(const double *a, const double *b, const int *of_a,
                          const int *of_b, int k, double c, int top)
{
    for (int i = 0; i < k; i++)
        top = MAX(top, of_a[i] + of_b[i]);
    uint64_t bits = (uint64_t)(1023 + 25 - top) << 52;
    double scale, sum;
    memcpy(&scale, &bits, sizeof scale);
    sum = 0 + trunc(c * scale);
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < k; i++)
        sum += trunc(a[i] * b[i] * scale);
    return sum / scale;
}

static uint8_t first_unset(const uint8_t *origins, int count)
{
    for (int i = 0; i < count; i++)
        if (origins[i] != SET)
            return origins[i];
    return SET;
}

void multiply(AT_WARP, const struct matrix *a, const struct matrix *b,
              struct matrix *sums)
{
    static _Thread_local int of_a[32 * 32], of_b[256 * 32], of_c[16 * 256];
    int k = a->columns;
    bool aligned = a->type->family == 'f' && a->type->bytes < 8;
    int group = begins(in->text, "wmma") && a->type->bytes == 4 ? 4 : k;
    if (aligned)
        find_exponents(a, of_a), find_exponents(b, of_b),
            find_exponents(sums, of_c);
    uint8_t in_column[256];
    for (ptrdiff_t j = 0; j < b->rows; j++)
        in_column[j] = first_unset(b->origins + j * k, k);
    for (ptrdiff_t i = 0; i < a->rows; i++) {
        uint8_t in_row = first_unset(a->origins + i * k, k);
        for (ptrdiff_t j = 0, at = i * b->rows; j < b->rows; j++, at++) {
            const double *x = a->values + i * k, *y = b->values + j * k;
            double *sum = &sums->values[at];
            for (int t = 0; aligned && t < k; t += group) {
                if (t > 0) {
                    *sum = widen(sums->type,
                                 narrow(sums->type, *sum, TO_ZERO, false));
                    find_exponents(&(struct matrix){sums->type, 1, 1, sum},
                                   &of_c[at]);
                }
                *sum = aligned_sum(x + t, y + t, of_a + i * k + t,
                                   of_b + j * k + t, group, *sum, of_c[at]);
            }
            for (int t = 0; !aligned && t < k; t++)
                *sum = fma(x[t], y[t], *sum);
            uint8_t origin = first_unset(
                (uint8_t[]){sums->origins[at], in_row, in_column[j]}, 3);
            sums->origins[at] = origin == SET ? SET : spoil(w, in, 0, origin);
        }
    }
}

void require_whole_warp(AT_WARP, lanes mask)
{
    if (mask != ALL_LANES)
        fault(w, in, FIRST_LANE(mask),
              "lanes 0x%08x are absent from a matrix operation\n"
              "all 32 lanes of a warp must make the same call",
              ~mask);
    order_lanes(w, mask);
}
