// The matrix instructions of one warp: mma.sync, ldmatrix, stmatrix, movmatrix
// and nvcuda::wmma. Registers are listed lane by lane.
// Needs CUDA 12.4.
#include "recording.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

// D = A B + C, where C and D have the same type.
struct Product {
    const char *name;
    void (*kernel)(const void *, const void *, const void *, void *);
    Kind in, sum;
    size_t a_size, b_size, c_size, d_size;
};

std::vector<Product> products;

void record(const Product &p)
{
    variants(p.name, p.in, [&](const std::string &name, bool exact) {
        Random random(name);
        Bytes a = matrix(random, p.in, exact, p.a_size);
        Bytes b = matrix(random, p.in, exact, p.b_size);
        Bytes c = matrix(random, p.sum, exact, p.c_size);
        OnDevice on_a(a), on_b(b), on_c(c), d{Bytes(p.d_size)};
        p.kernel<<<1, 32>>>(on_a, on_b, on_c, d);
        finish_launch(name);
        size_t word = p.sum.width == 64 ? 8 : 4;
        print_input(name, "a", a, word);
        print_input(name, "b", b, word);
        print_input(name, "c", c, word);
        print_result(name, d.read(), word);
    });
}

template <class Word, int N>
__device__ void load_registers(Word (&to)[N], const void *from, int count)
{
    for (int i = 0; i < N; i++)
        to[i] = i < count ? ((const Word *)from)[threadIdx.x * count + i] : 0;
}

template <class Word>
__device__ void store_registers(void *to, const Word (&from)[4], int count)
{
    for (int i = 0; i < count; i++)
        ((Word *)to)[threadIdx.x * count + i] = from[i];
}

// clang-format off
// Every asm statement has the most operands, and its text picks from them.
#define D1 "{%0}"
#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define A1 "{%4}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define A8 "{%4, %5, %6, %7, %8, %9, %10, %11}"
#define B1 "{%12}"
#define B2 "{%12, %13}"
#define B4 "{%12, %13, %14, %15}"
#define C2 "{%16, %17}"
#define C4 "{%16, %17, %18, %19}"
#define FOUR(r, x, i) r(x[i]), r(x[i + 1]), r(x[i + 2]), r(x[i + 3])

// na, nb and nc are the registers that a lane holds of A, B and C.
#define MMA_(id, Word, r, shape, types, in, sum, na, nb, nc)                  \
    __global__ void id(const void *pa, const void *pb, const void *pc,        \
                       void *pd)                                              \
    {                                                                         \
        Word a[8], b[4], c[4], d[4] = {};                                     \
        load_registers(a, pa, na);                                            \
        load_registers(b, pb, nb);                                            \
        load_registers(c, pc, nc);                                            \
        asm volatile("mma.sync.aligned." shape ".row.col." types " "          \
                     D##nc ", " A##na ", " B##nb ", " C##nc ";"               \
                     : FOUR("+" r, d, 0)                                      \
                     : FOUR(r, a, 0), FOUR(r, a, 4), FOUR(r, b, 0),           \
                       FOUR(r, c, 0));                                        \
        store_registers(pd, d, nc);                                           \
    }                                                                         \
    const bool JOIN(id, _listed) = (products.push_back(                       \
        {"mma." shape "." types, id, in, sum, 32 * sizeof(Word) * na,         \
         32 * sizeof(Word) * nb, 32 * sizeof(Word) * nc,                      \
         32 * sizeof(Word) * nc}), true);
#define MMA(...) MMA_(JOIN(kernel, __COUNTER__), uint32_t, "r", __VA_ARGS__)
#define FLOAT(shape, in, sum, ...)                                            \
    MMA(shape, #sum "." #in "." #in "." #sum, in, sum, __VA_ARGS__)
#define DOUBLE(shape, ...)                                                    \
    MMA_(JOIN(kernel, __COUNTER__), uint64_t, "l", shape, "f64.f64.f64.f64",  \
         f64, f64, __VA_ARGS__)
#define INTEGER(shape, ...)                                                   \
    MMA(shape, "s32.s8.s8.s32", s8, s32, __VA_ARGS__)                         \
    MMA(shape, "s32.s8.u8.s32", s8, s32, __VA_ARGS__)                         \
    MMA(shape, "s32.u8.s8.s32", s8, s32, __VA_ARGS__)                         \
    MMA(shape, "s32.u8.u8.s32", s8, s32, __VA_ARGS__)                         \
    MMA(shape, "satfinite.s32.s8.s8.s32", s8, s32, __VA_ARGS__)

FLOAT("m16n8k8", f16, f16, 2, 1, 2)  FLOAT("m16n8k16", f16, f16, 4, 2, 2)
FLOAT("m16n8k8", f16, f32, 2, 1, 4)  FLOAT("m16n8k16", f16, f32, 4, 2, 4)
FLOAT("m16n8k8", bf16, f32, 2, 1, 4) FLOAT("m16n8k16", bf16, f32, 4, 2, 4)
FLOAT("m16n8k4", tf32, f32, 2, 1, 4) FLOAT("m16n8k8", tf32, f32, 4, 2, 4)
FLOAT("m16n8k32", e4m3, f32, 4, 2, 4) FLOAT("m16n8k32", e5m2, f32, 4, 2, 4)
DOUBLE("m8n8k4", 1, 1, 2)  DOUBLE("m16n8k4", 2, 1, 4)
DOUBLE("m16n8k8", 4, 2, 4) DOUBLE("m16n8k16", 8, 4, 4)
INTEGER("m8n8k16", 1, 1, 2) INTEGER("m16n8k16", 2, 1, 4)
INTEGER("m16n8k32", 4, 2, 4)

// Each lane names a different 16-byte row of a tile, out of order. The result
// is four registers a lane followed by the tile.
constexpr int TILE_WORDS = 256, REGISTER_WORDS = 4 * 32;

struct Move {
    const char *name;
    void (*kernel)(const uint32_t *, uint32_t *);
};

std::vector<Move> moves;

#define MOVE(...) MOVE_(JOIN(kernel, __COUNTER__), __VA_ARGS__)
#define MOVE_(id, name, text)                                                 \
    __global__ void id(const uint32_t *in, uint32_t *out)                     \
    {                                                                         \
        __shared__ __align__(16) uint32_t tile[TILE_WORDS];                   \
        uint32_t d[4], row = (threadIdx.x * 11 + 5) % 64;                     \
        load_registers(d, in, 4);                                             \
        for (int i = threadIdx.x; i < TILE_WORDS; i += 32)                    \
            tile[i] = in[REGISTER_WORDS + i];                                 \
        __syncthreads();                                                      \
        asm volatile(text : FOUR("+r", d, 0)                                  \
                     : "r"(shared_address(tile + 4 * row)) : "memory");       \
        __syncthreads();                                                      \
        store_registers(out, d, 4);                                           \
        for (int i = threadIdx.x; i < TILE_WORDS; i += 32)                    \
            out[REGISTER_WORDS + i] = tile[i];                                \
    }                                                                         \
    const bool JOIN(id, _listed) = (moves.push_back({name, id}), true);
#define BOTH_WAYS(n, trans)                                                   \
    MOVE("ldmatrix.x" #n trans, "ldmatrix.sync.aligned.m8n8.x" #n trans       \
         ".shared.b16 " D##n ", [%4];")                                       \
    MOVE("stmatrix.x" #n trans, "stmatrix.sync.aligned.m8n8.x" #n trans       \
         ".shared.b16 [%4], " D##n ";")

BOTH_WAYS(1, "") BOTH_WAYS(2, "") BOTH_WAYS(4, "")
BOTH_WAYS(1, ".trans") BOTH_WAYS(2, ".trans") BOTH_WAYS(4, ".trans")
MOVE("movmatrix", "movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;")
    // clang-format on

    void record(const Move &move)
{
    Random random(move.name);
    Bytes in = random_bytes(random, 4 * (REGISTER_WORDS + TILE_WORDS));
    OnDevice on_in(in), out{Bytes(in.size())};
    move.kernel<<<1, 32>>>(on_in, out);
    finish_launch(move.name);
    print_input(move.name, "in", in);
    print_result(move.name, out.read());
}

// Each input is the corner of an array of LINES by STRIDE elements. The result
// is stored without padding.
constexpr int LINES = 32, STRIDE = 48;

template <bool rows>
using Layout = std::conditional_t<rows, wmma::row_major, wmma::col_major>;

template <int M, int N, int K, class In, class Sum, bool a_rows, bool b_rows>
__global__ void wmma_product(const void *pa, const void *pb, const void *pc,
                             void *pd)
{
    using Stored = std::conditional_t<std::is_same_v<In, wmma::precision::tf32>,
                                      float, In>;
    wmma::fragment<wmma::matrix_a, M, N, K, In, Layout<a_rows>> a;
    wmma::fragment<wmma::matrix_b, M, N, K, In, Layout<b_rows>> b;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> c, d;
    wmma::load_matrix_sync(a, (const Stored *)pa, STRIDE);
    wmma::load_matrix_sync(b, (const Stored *)pb, STRIDE);
    // C is laid out as B is, and D as A is.
    wmma::load_matrix_sync(c, (const Sum *)pc, STRIDE,
                           b_rows ? wmma::mem_row_major : wmma::mem_col_major);
    wmma::mma_sync(d, a, b, c);
    // NOLINTNEXTLINE(bugprone-branch-clone): only some shapes are square
    wmma::store_matrix_sync((Sum *)pd, d, a_rows ? N : M,
                            a_rows ? wmma::mem_row_major : wmma::mem_col_major);
}

template <int M, int N, int K, class In, class Sum>
void record_wmma(const char *types, Kind in, Kind sum)
{
    size_t size = LINES * STRIDE * in.width / 8;
    auto with = [&](const char *layouts, decltype(Product::kernel) kernel) {
        char name[64];
        snprintf(name, sizeof name, "wmma.m%dn%dk%d.%s.%s", M, N, K, layouts,
                 types);
        record(Product{name, kernel, in, sum, size, size,
                       LINES * STRIDE * sizeof(Sum), M * N * sizeof(Sum)});
    };
    with("row.row", wmma_product<M, N, K, In, Sum, true, true>);
    with("row.col", wmma_product<M, N, K, In, Sum, true, false>);
    with("col.row", wmma_product<M, N, K, In, Sum, false, true>);
    with("col.col", wmma_product<M, N, K, In, Sum, false, false>);
}

template <int M, int N> void record_wmma_shape()
{
    record_wmma<M, N, 16, half, half>("f16.f16", f16, f16);
    record_wmma<M, N, 16, half, float>("f32.f16", f16, f32);
    record_wmma<M, N, 16, __nv_bfloat16, float>("f32.bf16", bf16, f32);
    record_wmma<M, N, 16, signed char, int>("s32.s8", s8, s32);
}

int main(int argc, char **argv)
{
    read_options(argc, argv);
    for (const Product &product : products)
        record(product);
    for (const Move &move : moves)
        record(move);
    record_wmma_shape<16, 16>();
    record_wmma_shape<32, 8>();
    record_wmma_shape<8, 32>();
    record_wmma<16, 16, 16, unsigned char, int>("s32.u8", u8, s32);
    record_wmma<16, 16, 8, wmma::precision::tf32, float>("f32.tf32", tf32, f32);
    record_wmma<8, 8, 4, double, double>("f64.f64", f64, f64);
}
