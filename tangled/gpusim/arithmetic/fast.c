// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/arithmetic/formats.h"
#include <math.h>

typedef int32_t s32;
typedef int64_t s64;
typedef uint32_t u32;
typedef uint64_t u64;
typedef float f32;
typedef double f64;

static inline f32 tidy(f32 x)
{
    return x == x ? x : __builtin_nanf("0x3fffff");
}

// clang-format off
#define TESTS(T, name)                                                       \
    TEST(eq_##T, "setp.eq." name, T, a == b)                                 \
    TEST(ne_##T, "setp.ne." name, T, (a < b) | (a > b))                      \
    TEST(lt_##T, "setp.lt." name, T, a < b)                                  \
    TEST(le_##T, "setp.le." name, T, a <= b)                                 \
    TEST(gt_##T, "setp.gt." name, T, a > b)                                  \
    TEST(ge_##T, "setp.ge." name, T, a >= b)
#define ORDERED(T) TESTS(T, #T)                                              \
    FAST(min_##T, "min." #T, T, T, T, T, MIN(a, b))                          \
    FAST(max_##T, "max." #T, T, T, T, T, MAX(a, b))
#define WORDS(n, U, S) ORDERED(U) ORDERED(S)                                 \
    FAST(mov##n, "mov.i" #n, U, U, U, U, a)                                  \
    FAST(add##n, "add.i" #n, U, U, U, U, a + b)                              \
    FAST(sub##n, "sub.i" #n, U, U, U, U, a - b)                              \
    FAST(neg##n, "neg.i" #n, U, U, U, U, -a)                                 \
    FAST(mul##n, "mul.lo.i" #n, U, U, U, U, (a * b))                         \
    FAST(mad##n, "mad.lo.i" #n, U, U, U, U, a * b + c)                       \
    FAST(and##n, "and.i" #n, U, U, U, U, (a & b))                            \
    FAST(or##n, "or.i" #n, U, U, U, U, a | b)                                \
    FAST(xor##n, "xor.i" #n, U, U, U, U, a ^ b)                              \
    FAST(not##n, "not.i" #n, U, U, U, U, ~a)                                 \
    FAST(shl##n, "shl.i" #n, U, U, u32, U, b < (n) ? a << b % (n) : 0)       \
    FAST(shr_##U, "shr." #U, U, U, u32, U, b < (n) ? a >> b % (n) : 0)       \
    FAST(shr_##S, "shr." #S, S, S, u32, S, a >> MIN(b, (n) - 1))             \
    FAST(div_##U, "div." #U, U, U, U, U, b ? a / b : ~b)                     \
    FAST(rem_##U, "rem." #U, U, U, U, U, b ? a % b : ~b)                     \
    FAST(selp##n, "selp.i" #n, U, U, U, U, third >> l & 1 ? a : b)
#define HALVES(N, W)                                                         \
    FAST(wide_##N, "mul.wide." #N, W, N, N, N, (W)a * b)                     \
    FAST(madw_##N, "mad.wide." #N, u64, N, N, u64, (W)a * b + c)             \
    FAST(high_##N, "mul.hi." #N, N, N, N, N, (W)a * b >> 32)                 \
    FAST(grow_##N, "cvt." #W "." #N, W, N, N, N, a)                          \
    FAST(real_##N, "cvt.f32." #N, f32, N, N, N, (f32)a)
#define FLOATS(F, f, clean) TESTS(F, #F)                                     \
    FAST(add_##F, "add." #F, F, F, F, F, clean(a + b))                       \
    FAST(sub_##F, "sub." #F, F, F, F, F, clean(a - b))                       \
    FAST(mul_##F, "mul." #F, F, F, F, F, clean((a * b)))                     \
    FAST(div_##F, "div." #F, F, F, F, F, clean(a / b))                       \
    FAST(fma_##F, "fma." #F, F, F, F, F, clean(fma##f(a, b, c)))             \
    FAST(sqrt_##F, "sqrt." #F, F, F, F, F, clean(sqrt##f(a)))                \
    FAST(neg_##F, "neg." #F, F, F, F, F, -a)                                 \
    FAST(abs_##F, "abs." #F, F, F, F, F, fabs##f(a))                         \
    TEST(geu_##F, "setp.geu." #F, F, !(a < b))                               \
    TEST(leu_##F, "setp.leu." #F, F, !(a > b))
#define FAST_LIST                                                            \
    WORDS(32, u32, s32) WORDS(64, u64, s64) HALVES(u32, u64) HALVES(s32, s64) \
    FLOATS(f32, f, tidy) FLOATS(f64, , )                                     \
    FAST(global, "cvta.to.global.u64", u64, u64, u64, u64, a)                \
    FAST(cut, "cvt.u32.u64", u32, u64, u32, u32, (u32)a)                     \
    FAST(div_s32, "div.s32", u32, s32, s32, s32, b ? (s64)((f64)a / b) : -1) \
    FAST(rem_s32, "rem.s32", u32, s32, s32, s32,                             \
         b ? a - (s64)((f64)a / b) * b : -1)                                 \
    FAST(longer, "cvt.f64.f32", f64, f32, f32, f32, a)                       \
    FAST(shorter, "cvt.f32.f64", f32, f64, f32, f32, tidy((f32)a))           \
    LOGIC(and_p, "and.pred", a & b) LOGIC(or_p, "or.pred", a | b)            \
    LOGIC(xor_p, "xor.pred", a ^ b) LOGIC(not_p, "not.pred", ~a)             \
    LOGIC(mov_p, "mov.pred", a)

#define VIEW(T, i) \
    (sizeof(T) == 8 ? (T *)longs(w, &in->op[i]) : (T *)words(w, &in->op[i]))
#define HANDLER(name) \
    static void fast_##name(struct warp *w, const struct instruction *in, \
                            lanes mask)
#define FAST(name, opcode, D, A, B, C, formula)                              \
    HANDLER(name)                                                            \
    {                                                                        \
        __typeof__(D) *to = VIEW(D, 0), results[32];                         \
        const __typeof__(A) *as = VIEW(A, 1);                                \
        const __typeof__(B) *bs = VIEW(B, 2);                                \
        const __typeof__(C) *cs = VIEW(C, 3);                                \
        MAYBE lanes third = truth(w, &in->op[3]);                            \
        for (int l = 0; l < 32; l++) {                                       \
            MAYBE A a = as[l]; MAYBE B b = bs[l]; MAYBE C c = cs[l];         \
            results[l] = formula;                                            \
        }                                                                    \
        if (mask == ALL_LANES)                                               \
            memcpy(to, results, sizeof results);                             \
        else                                                                 \
            for (int l = 0; l < 32; l++)                                     \
                to[l] = mask >> l & 1 ? results[l] : to[l];                  \
    }
#define TEST(name, opcode, T, formula)                                       \
    HANDLER(name)                                                            \
    {                                                                        \
        const __typeof__(T) *as = VIEW(T, 1), *bs = VIEW(T, 2);              \
        lanes result = 0;                                                    \
        for (int l = 0; l < 32; l++) {                                       \
            T a = as[l], b = bs[l];                                          \
            result |= (lanes)(formula) << l;                                 \
        }                                                                    \
        set_truth(w, in->op, result, mask);                                  \
    }
#define LOGIC(name, opcode, formula)                                         \
    HANDLER(name)                                                            \
    {                                                                        \
        MAYBE lanes a = truth(w, &in->op[1]), b = truth(w, &in->op[2]);      \
        set_truth(w, in->op, formula, mask);                                 \
    }
FAST_LIST

#undef FAST
#undef TEST
#undef LOGIC
#define FAST(name, opcode, ...) {opcode, fast_##name},
#define TEST FAST
#define LOGIC FAST
static const struct {
    const char *opcode;
    handler *run;
} table[] = {FAST_LIST};
// clang-format on

static bool is_plain(const struct instruction *in)
{
    bool plain = in->flow != OWN_FLOW && !in->op[1].offset;
    for (int i = 0; i < in->count; i++)
        plain &= in->op[i].count == 1;
    if (plain && begins(in->text, "cvt.")) // whose registers may be wider
        plain = in->op[0].bytes == in->type[0]->bytes && in->type[1] &&
                (in->op[1].constant || in->op[1].bytes == in->type[1]->bytes);
    return plain;
}

handler *fast_handler(const struct instruction *in)
{
    char key[32];
    size_t length = strlen(in->text);
    if (length < 4 || length >= sizeof key || !is_plain(in))
        return NULL;
    memcpy(key, in->text, length + 1);
    char *rn = strstr(key, ".rn.");
    if (rn)
        memmove(rn, rn + 3, strlen(rn + 3) + 1), length -= 3;
    char *family = key + length - 3;
    bool moves = begins(key, "mov") || begins(key, "selp");
    for (int attempt = 0; attempt < 2; attempt++) {
        *family = *family == 'b' ? 'u' : *family;
        for (size_t i = 0; i < COUNT_OF(table); i++)
            if (same(key, table[i].opcode))
                return table[i].run;
        if (*family != 'f' || moves)
            *family = 'i';
    }
    return NULL;
}
