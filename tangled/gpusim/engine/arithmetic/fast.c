// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/arithmetic/formats.h"
#include "gpusim/engine/arithmetic/narrow.h"

typedef int32_t s32;
typedef int64_t s64;
typedef uint32_t u32;
typedef uint64_t u64;
typedef float f32;
typedef double f64;

// clang-format off
#define TESTS(id, name, T, x, y)                                             \
    TEST(eq_##id, "setp.eq." name, T, (x) == (y))                            \
    TEST(ne_##id, "setp.ne." name, T, ((x) < (y)) | ((x) > (y)))             \
    TEST(lt_##id, "setp.lt." name, T, (x) < (y))                             \
    TEST(le_##id, "setp.le." name, T, (x) <= (y))                            \
    TEST(gt_##id, "setp.gt." name, T, (x) > (y))                             \
    TEST(ge_##id, "setp.ge." name, T, (x) >= (y))
#define ORDERED(T) TESTS(T, #T, T, a, b)                                     \
    FAST(min_##T, "min." #T, T, T, T, T, MIN(a, b))                          \
    FAST(max_##T, "max." #T, T, T, T, T, MAX(a, b))
#define RING(n, U)                                                           \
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
    FAST(selp##n, "selp.i" #n, U, U, U, U, third >> l & 1 ? a : b)
#define WORDS(n, U, S) ORDERED(U) ORDERED(S) RING(n, U)                      \
    FAST(abs_##S, "abs." #S, U, S, S, S, a < 0 ? -(U)a : (U)a)               \
    FAST(shr_##U, "shr." #U, U, U, u32, U, b < (n) ? a >> b % (n) : 0)       \
    FAST(shr_##S, "shr." #S, S, S, u32, S, a >> MIN(b, (n) - 1))
#define QUOTIENT ((u32)(s64)((f64)a / (b | !b)))
#define HALVES(N, W)                                                         \
    FAST(wide_##N, "mul.wide." #N, W, N, N, N, (W)a * b)                     \
    FAST(madw_##N, "mad.wide." #N, u64, N, N, u64, (W)a * b + c)             \
    FAST(high_##N, "mul.hi." #N, N, N, N, N, (W)a * b >> 32)                 \
    FAST(div_##N, "div." #N, u32, N, N, N, QUOTIENT | -!b)                   \
    FAST(rem_##N, "rem." #N, u32, N, N, N, (a - QUOTIENT * b) | -!b)         \
    FAST(grow_##N, "cvt." #W "." #N, W, N, N, N, a)                          \
    FAST(real_##N, "cvt.f32." #N, f32, N, N, N, (f32)a)                      \
    FAST(long_##N, "cvt.f64." #N, f64, N, N, N, (f64)a)
#define SHORTS(id, T) TESTS(id, #id, u32, (T)a, (T)b)                        \
    WORD(shr_##id, "shr." #id, (T)a >> MIN(b, 31))                           \
    WORD(wide_##id, "mul.wide." #id, (u32)(T)a * (T)b)                       \
    FAST(real_##id, "cvt.f32." #id, f32, u32, u32, u32, (f32)(T)a)
#define WORD(id, name, formula) FAST(id, name, u32, u32, u32, u32, formula)
#define INTEGERS                                                             \
    WORDS(32, u32, s32) WORDS(64, u64, s64) HALVES(u32, u64) HALVES(s32, s64) \
    RING(16, u32) SHORTS(u16, uint16_t) SHORTS(s16, int16_t)                 \
    WORD(from_u16, "cvt.u32.u16", (uint16_t)a)                               \
    WORD(from_s16, "cvt.s32.s16", (int16_t)a)                                \
    WORD(to_u16, "cvt.u16.u32", (uint16_t)a)                                 \
    WORD(popc, "popc.u32", __builtin_popcount(a))                            \
    WORD(rotl, "shf.l.wrap.u32", b << c % 32 | a >> 1 >> (31 - c % 32))     \
    WORD(rotr, "shf.r.wrap.u32", a >> c % 32 | b << 1 << (31 - c % 32))      \
    WORD(bfe, "bfe.u32", ((b & 255) < 32 ? a >> b % 32 : 0) &                \
                         ((c & 255) < 32 ? (1U << c % 32) - 1 : ~0U))        \
    FAST(div_u64, "div.u64", u64, u64, u64, u64, b ? a / b : ~b)             \
    FAST(rem_u64, "rem.u64", u64, u64, u64, u64, b ? a % b : ~b)             \
    FAST(global, "cvta.to.global.u64", u64, u64, u64, u64, a)                \
    FAST(cut, "cvt.u32.u64", u32, u64, u32, u32, (u32)a)                     \
    LOGIC(and_p, "and.pred", a & b) LOGIC(or_p, "or.pred", a | b)            \
    LOGIC(xor_p, "xor.pred", a ^ b) LOGIC(not_p, "not.pred", ~a)             \
    LOGIC(mov_p, "mov.pred", a)
#define FLOATS(F, f, clean) TESTS(F, #F, F, a, b)                            \
    FAST(add_##F, "add." #F, F, F, F, F, clean(a + b))                       \
    FAST(sub_##F, "sub." #F, F, F, F, F, clean(a - b))                       \
    FAST(mul_##F, "mul." #F, F, F, F, F, clean((a * b)))                     \
    FAST(div_##F, "div." #F, F, F, F, F, clean(a / b))                       \
    FAST(rcp_##F, "rcp." #F, F, F, F, F, clean(1 / a))                       \
    FAST(fma_##F, "fma." #F, F, F, F, F, clean(fma##f(a, b, c)))             \
    FAST(sqrt_##F, "sqrt." #F, F, F, F, F, clean(sqrt##f(a)))                \
    FAST(neg_##F, "neg." #F, F, F, F, F, -a)                                 \
    FAST(abs_##F, "abs." #F, F, F, F, F, fabs##f(a))                         \
    TEST(geu_##F, "setp.geu." #F, F, !(a < b))                               \
    TEST(leu_##F, "setp.leu." #F, F, !(a > b))                               \
    TEST(gtu_##F, "setp.gtu." #F, F, !(a <= b))                              \
    TEST(ltu_##F, "setp.ltu." #F, F, !(a >= b))                              \
    TEST(neu_##F, "setp.neu." #F, F, a != b)
#define SINGLE(id, name, formula) \
    FAST(id, name ".f32", f32, f32, f32, f32, tidy(formula))
#define ROUGH(id, formula) SINGLE(id, #id ".approx", formula)                \
    SINGLE(id##_z, #id ".approx.ftz", (a = flush(a), flush(formula)))
#define RAW(id, formula) /* for a result whose NaN nobody can tell apart */   \
    FAST(raw_##id, #id ".raw", f32, f32, f32, f32, formula)
#define SINGLES RAW(add, a + b) RAW(sub, a - b) RAW(mul, (a * b))            \
    RAW(fma, fmaf(a, b, c)) TESTS(z, "ftz.f32", f32, flush(a), flush(b))     \
    SINGLE(add_z, "add.ftz", flush(flush(a) + flush(b)))                     \
    SINGLE(sub_z, "sub.ftz", flush(flush(a) - flush(b)))                     \
    SINGLE(mul_z, "mul.ftz", fma_flushed(a, b, -0.0F))                       \
    SINGLE(fma_z, "fma.ftz", fma_flushed(a, b, c))                           \
    SINGLE(fma_m, "fma.rm", fma_down(a, b, c))                               \
    SINGLE(min_f, "min", least(a, b)) SINGLE(max_f, "max", -least(-a, -b))   \
    SINGLE(unit, "cvt.sat.f32", a > 0 ? MIN(a, 1) : 0)                       \
    SINGLE(floor, "cvt.rmi.f32", floorf(a))                                  \
    SINGLE(round, "cvt.rni.f32", rintf(a))                                   \
    ROUGH(ex2, power_of_2(a)) ROUGH(lg2, logarithm_2(a)) ROUGH(rcp, 1 / a)   \
    ROUGH(sqrt, sqrtf(a)) ROUGH(rsqrt, (f32)(1 / sqrt(a)))                   \
    FAST(whole, "cvt.rzi.s32.f32", s32, f32, f32, f32, to_int(a))            \
    FAST(near, "cvt.rni.s32.f32", s32, f32, f32, f32, to_int(rintf(a)))      \
    FAST(longer, "cvt.f64.f32", f64, f32, f32, f32, a)                       \
    FAST(shorter, "cvt.f32.f64", f32, f64, f32, f32, tidy((f32)a))
#define ON_HALF(formula, at) ({                                              \
    UNUSED f32 x = from_half(a >> (at)), y = from_half(b >> (at)),           \
               z = from_half(c >> (at));                                     \
    to_half(formula) << (at); })
#define HALF(id, formula) WORD(id##_h, #id ".f16", ON_HALF(formula, 0))      \
    WORD(id##_hh, #id ".f16x2", ON_HALF(formula, 0) | ON_HALF(formula, 16))
#define NARROW(id, to, from)                                                 \
    FAST(to_##id, "cvt." #id ".f32", u32, f32, f32, f32, to(a))              \
    FAST(two_##id, "cvt." #id "x2.f32", u32, f32, f32, f32,                  \
         to(a) << 16 | to(b))                                                \
    FAST(from_##id, "cvt.f32." #id, f32, u32, u32, u32, from)
#define FAST_LIST INTEGERS FLOATS(f32, f, tidy) FLOATS(f64, , ) SINGLES      \
    HALF(add, x + y) HALF(sub, x - y) HALF(mul, (x * y))                     \
    HALF(fma, to_odd((f64)x * y + z))                                        \
    NARROW(f16, to_half, from_half(a))                                       \
    NARROW(bf16, to_bfloat, tidy(as_float(a << 16)))

#define VIEW(T, i) \
    ((T *)(w->registers + (sizeof(T) == 8 ? in->wide : in->narrow)[i]))
#define HANDLERS(name, ...)                                                  \
    INLINED void fast_##name(AT_WARP, lanes mask) { __VA_ARGS__ }            \
    static void go_##name(AT_WARP, lanes mask)                               \
    {                                                                        \
        if ((mask | in->spare_lanes) == ALL_LANES)                           \
            fast_##name(w, in, ALL_LANES);                                   \
        else                                                                 \
            fast_##name(w, in, mask);                                        \
        in[1].go(w, in + 1, mask);                                           \
    }
// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types
#define FAST(name, opcode, D, A, B, C, formula) HANDLERS(name,               \
    __typeof__(D) *to = VIEW(D, 0);                                          \
    const __typeof__(A) *as = VIEW(A, 1);                                    \
    const __typeof__(B) *bs = VIEW(B, 2);                                    \
    const __typeof__(C) *cs = VIEW(C, 3);                                    \
    UNUSED lanes third = *VIEW(lanes, 3);                                    \
    ALL_32(l) {                                                              \
        UNUSED A a = as[l]; UNUSED B b = bs[l]; UNUSED C c = cs[l];          \
        D result = formula, old = to[l];                                     \
        to[l] = mask == ALL_LANES || mask >> l & 1 ? result : old;           \
    })
// NOLINTEND(bugprone-macro-parentheses)
#define SET_TRUTH(value) \
    *VIEW(lanes, 0) = (*VIEW(lanes, 0) & ~mask) | ((value) & mask);
#define TEST(name, opcode, T, formula) HANDLERS(name,                        \
    const __typeof__(T) *as = VIEW(T, 1), *bs = VIEW(T, 2);                  \
    SET_TRUTH(WHERE(l, ({ T a = as[l], b = bs[l]; formula; }))))
#define LOGIC(name, opcode, formula) HANDLERS(name,                          \
    UNUSED lanes a = truth(w, &in->op[1]), b = truth(w, &in->op[2]);         \
    SET_TRUTH(formula))
FAST_LIST

#undef FAST
#undef TEST
#undef LOGIC
#define FAST(name, opcode, ...) {opcode, fast_##name, go_##name},
#define TEST FAST
#define LOGIC FAST
static const struct form {
    const char *opcode;
    handler *run, *go;
} table[] = {FAST_LIST};
// clang-format on

static bool is_plain(const struct instruction *in)
{
    bool plain = in->flow >= COPIES && in->flow <= ORS && !in->op[1].offset &&
                 in->op->id != SINK_ID;
    for (int i = 0; i < in->count; i++)
        plain &= in->op[i].count == 1;
    if (in->flow == SELECTS)
        plain &= !in->op[3].constant && !in->op[3].negated;
    if (plain && begins(in->text, "cvt.")) // whose registers may be wider
        plain = in->op[0].bytes == MAX(in->type[0]->bytes, 4) && in->type[1] &&
                (in->op[1].constant ||
                 in->op[1].bytes == MAX(in->type[1]->bytes, 4));
    return plain;
}

static const struct form *find_form(const struct instruction *in)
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
    if (!(in->uses & BITS_MATTER) &&
        position(key, length, "add.f32 sub.f32 mul.f32 fma.f32") >= 0)
        memcpy(family, "raw", 3);
    bool moves = begins(key, "mov") || begins(key, "selp");
    for (int attempt = 0; attempt < 2; attempt++) {
        *family = *family == 'b' ? 'u' : *family;
        for (size_t i = 0; i < COUNT_OF(table); i++)
            if (same(key, table[i].opcode))
                return &table[i];
        if (*family != 'f' || moves)
            *family = 'i';
    }
    return NULL;
}

void choose_fast_form(struct instruction *in)
{
    const struct form *form = find_form(in);
    if (form)
        in->run = form->run;
    in->go = in->run == branch   ? take_branch
             : in->run == rejoin ? pass_label
             : in->guarded       ? step
             : form              ? form->go
                                 : fast_access(in);
}
