// wgmma on one warpgroup. Shared memory is filled wholly with valid numbers, so
// any descriptor that stays inside it is meaningful. Cases with the same input
// type share those numbers, which --all prints once as pool.TYPE.
//
// In a name, ss and rs say whether A is in shared memory or in registers, ta
// and tb mark an MN-major operand, and the number after the slash is the
// swizzle in bytes. Registers are listed thread by thread.
// Needs CUDA 12.4.
#include "recording.h"
#include <set>

constexpr int THREADS = 128, POOL_BYTES = 40 * 1024;
constexpr int A_START = 0, B_START = 5 * 1024;

struct Operands {
    const uint4 *pool;
    const uint32_t *a, *c;
    uint32_t *d;
    uint64_t a_descriptor, b_descriptor; // with addresses relative to the pool
    int scale_d;
};

struct Form {
    const char *name;
    void (*kernel)(Operands);
    const char *type;
    Kind in, sum;
    int registers; // of D, in each thread
};

// Fills the pool, and returns its address as a descriptor holds it.
__device__ uint64_t fill_pool(const uint4 *from)
{
    __shared__ __align__(1024) uint4 pool[POOL_BYTES / 16];
    for (int i = threadIdx.x; i < POOL_BYTES / 16; i += THREADS)
        pool[i] = from[i];
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    return (shared_address(pool) & 0x3ffff) >> 4;
}

// clang-format off
// Every asm statement has 64 accumulators, and its text picks from them.
#define D4 "%0, %1, %2, %3"
#define D8 D4 ", %4, %5, %6, %7"
#define D12 D8 ", %8, %9, %10, %11"
#define D16 D12 ", %12, %13, %14, %15"
#define D32 D16 ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, "   \
    "%27, %28, %29, %30, %31"
#define D64 D32 ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, "   \
    "%43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, "  \
    "%57, %58, %59, %60, %61, %62, %63"
#define FOUR(i) "+r"(d[i]), "+r"(d[i + 1]), "+r"(d[i + 2]), "+r"(d[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define A_ss "%68"
#define A_rs "{%64, %65, %66, %67}"

// `rest` is the scales of A and B and then their transpositions, as far as the
// form has them.
#define FORM(id, shape, sum, in, other, n, source, tag, rest)                 \
    __global__ void id##_kernel(Operands o)                                   \
    {                                                                         \
        uint64_t pool = fill_pool(o.pool);                                    \
        const uint32_t *a = o.a + 4 * threadIdx.x;                            \
        uint32_t d[64] = {};                                                  \
        _Pragma("unroll") for (int i = 0; i < n; i++)                         \
            d[i] = o.c[n * threadIdx.x + i];                                  \
        asm volatile(                                                         \
            "{ .reg .pred p; setp.ne.b32 p, %70, 0;\n"                        \
            "wgmma.fence.sync.aligned;\n"                                     \
            "wgmma.mma_async.sync.aligned.m64" #shape "." #sum "." #in "."    \
            #other " {" D##n "}, " A_##source ", %69, p" rest ";\n"           \
            "wgmma.commit_group.sync.aligned;\n"                              \
            "wgmma.wait_group.sync.aligned 0; }"                              \
            : SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)               \
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]),                     \
              "l"(o.a_descriptor + pool), "l"(o.b_descriptor + pool),         \
              "r"(o.scale_d)                                                  \
            : "memory");                                                      \
        _Pragma("unroll") for (int i = 0; i < n; i++)                         \
            o.d[n * threadIdx.x + i] = d[i];                                  \
    }                                                                         \
    const Form id{"wgmma." #shape "." #sum "." #in "." #other "." #source tag,\
                  id##_kernel, #in, in, sum, n};

FORM(f16_ss,   n16k16,  f32, f16,  f16,  8,  ss, "", ", 1, 1, 0, 0")
FORM(f16_rs,   n16k16,  f32, f16,  f16,  8,  rs, "", ", 1, 1, 0")
FORM(half_ss,  n16k16,  f16, f16,  f16,  4,  ss, "", ", 1, 1, 0, 0")
FORM(half_rs,  n16k16,  f16, f16,  f16,  4,  rs, "", ", 1, 1, 0")
FORM(bf16_ss,  n16k16,  f32, bf16, bf16, 8,  ss, "", ", 1, 1, 0, 0")
FORM(bf16_rs,  n8k16,   f32, bf16, bf16, 4,  rs, "", ", 1, 1, 0")
FORM(tf32_ss,  n16k8,   f32, tf32, tf32, 8,  ss, "", ", 1, 1")
FORM(tf32_rs,  n8k8,    f32, tf32, tf32, 4,  rs, "", ", 1, 1")
FORM(s8_ss,    n16k32,  s32, s8,   s8,   8,  ss, "", "")
FORM(s8_rs,    n24k32,  s32, s8,   s8,   12, rs, "", "")
FORM(s8_u8,    n8k32,   s32, s8,   u8,   4,  ss, "", "")
FORM(u8_s8,    n8k32,   s32, u8,   s8,   4,  rs, "", "")
FORM(e4m3_ss,  n16k32,  f32, e4m3, e4m3, 8,  ss, "", ", 1, 1")
FORM(e4m3_rs,  n8k32,   f32, e4m3, e4m3, 4,  rs, "", ", 1, 1")
FORM(e5m2_ss,  n8k32,   f32, e5m2, e5m2, 4,  ss, "", ", 1, 1")
FORM(e4m3_f16, n16k32,  f16, e4m3, e4m3, 4,  ss, "", ", 1, 1")
FORM(narrow,   n8k16,   f32, f16,  f16,  4,  ss, "", ", 1, 1, 0, 0")
FORM(wide,     n128k16, f16, f16,  f16,  32, ss, "", ", 1, 1, 0, 0")
FORM(trans_a,  n8k16,   f32, f16,  f16,  4,  ss, ".ta", ", 1, 1, 1, 0")
FORM(trans_b,  n64k16,  f16, f16,  f16,  16, ss, ".tb", ", 1, 1, 0, 1")
FORM(trans_rs, n32k16,  f32, bf16, bf16, 16, rs, ".tb", ", 1, 1, 1")
FORM(trans_ab, n128k16, f32, bf16, bf16, 64, ss, ".ta.tb", ", 1, 1, 1, 1")
FORM(minus_a,  n8k16,   f32, f16,  f16,  4,  ss, ".nega", ", -1, 1, 0, 0")
FORM(minus_rs, n8k16,   f32, bf16, bf16, 4,  rs, ".nega", ", -1, 1, 0")
FORM(minus_b,  n8k8,    f32, tf32, tf32, 4,  ss, ".negb", ", 1, -1")
FORM(minus_ab, n16k16,  f16, f16,  f16,  4,  rs, ".nega.negb", ", -1, -1, 0")
// clang-format on

// The layout repeats every 8 rows of 16, 32, 64 or 128 bytes. The leading byte
// offset is three such atoms and the stride byte offset is two, so no atom is
// read twice, and the largest operand (16 atoms of 1024 bytes) fits the pool.
uint64_t descriptor(int start, int swizzle)
{
    uint64_t atom = 8 * std::max(swizzle, 16);
    uint64_t mode = swizzle == 128 ? 1 : swizzle == 64 ? 2 : swizzle ? 3 : 0;
    return start >> 4 | (3 * atom >> 4) << 16 | (2 * atom >> 4) << 32 |
           mode << 62;
}

Bytes pool_for(const Form &form, bool exact)
{
    static std::set<std::string> printed;
    std::string name = std::string("pool.") + form.type;
    if (form.in.exponent)
        name += exact ? "/exact" : "/rounded";
    Random random(name);
    Bytes pool = matrix(random, form.in, exact, POOL_BYTES);
    if (printed.insert(name).second)
        print_input(name, "shared", pool);
    return pool;
}

// `advance` moves along K inside the swizzled rows, in bytes, as a loop over a
// K-major tile does.
void record(const Form &form, int swizzle, int advance = 0, int scale_d = 1)
{
    std::string stem = form.name + ("/" + std::to_string(swizzle));
    if (advance)
        stem += "+" + std::to_string(advance);
    if (!scale_d)
        stem += "/fresh";
    variants(stem, form.in, [&](const std::string &name, bool exact) {
        Random random(name);
        Bytes a = matrix(random, form.in, exact, THREADS * 16);
        Bytes c = matrix(random, form.sum, exact, THREADS * 4 * form.registers);
        OnDevice pool(pool_for(form, exact)), on_a(a), on_c(c);
        OnDevice d{Bytes(c.size())};
        Operands o{pool,
                   on_a,
                   on_c,
                   d,
                   descriptor(A_START + advance, swizzle),
                   descriptor(B_START + advance, swizzle),
                   scale_d};
        form.kernel<<<1, THREADS>>>(o);
        finish_launch(name);
        if (strstr(form.name, ".rs"))
            print_input(name, "a", a);
        print_input(name, "c", c);
        print_result(name, d.read());
    });
}

int main(int argc, char **argv)
{
    read_options(argc, argv);
    for (const Form &form :
         {f16_ss, f16_rs, half_ss, bf16_ss, tf32_ss, s8_ss, trans_a, trans_b})
        for (int swizzle : {0, 32, 64, 128})
            record(form, swizzle);
    for (const Form &form : {half_rs, bf16_rs, tf32_rs, s8_rs})
        for (int swizzle : {0, 128})
            record(form, swizzle);
    for (const Form &form :
         {s8_u8, u8_s8, minus_a, minus_rs, minus_b, minus_ab, trans_rs})
        record(form, 64);
    for (const Form &form : {e4m3_ss, e4m3_rs, e5m2_ss, e4m3_f16})
        record(form, 0), record(form, 128, 0, 0);
    record(wide, 128);
    record(trans_ab, 128);
    record(narrow, 64, 32);
    for (int advance : {32, 64, 96})
        record(narrow, 128, advance);
    for (const Form &form : {narrow, half_rs, tf32_rs, s8_ss})
        record(form, 128, 0, 0);
}
