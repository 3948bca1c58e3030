// What the recording programs share: number formats, random bits and output.
// Inputs are made by integer arithmetic and seeded by the name of the case, so
// they are the same on every host and a new case leaves the others unchanged.
#pragma once
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>
#include <cuda_runtime.h>

// The values that an operand may take.
enum Style { ANY, DIVISOR, FIELD, SHIFT, LANE, OFFSET, VOTES, QUIET };

// A register of `bits` bits holding `lanes` numbers of `width` bits each.
// Integers have no exponent.
struct Kind {
    int bits, lanes, width, exponent = 0, fraction = 0;
    Style style = ANY;
};

// clang-format off
constexpr Kind none{16, 0, 0},
    b8{16, 1, 8},   u8 = b8,   s8 = b8,   b8x4{32, 4, 8},
    b16{16, 1, 16}, u16 = b16, s16 = b16,
    b32{32, 1, 32}, u32 = b32, s32 = b32,
    b64{64, 1, 64}, u64 = b64, s64 = b64,
    b16x2{32, 2, 16}, u16x2 = b16x2, s16x2 = b16x2,
    e4m3{16, 1, 8, 4, 3},    e5m2{16, 1, 8, 5, 2},
    e4m3x2{16, 2, 8, 4, 3},  e5m2x2{16, 2, 8, 5, 2},
    f16{16, 1, 16, 5, 10},   f16x2{32, 2, 16, 5, 10},
    bf16{16, 1, 16, 8, 7},   bf16x2{32, 2, 16, 8, 7},
    f32{32, 1, 32, 8, 23},   f32x2{64, 2, 32, 8, 23},
    tf32{32, 1, 32, 8, 10},  f64{64, 1, 64, 11, 52};
// clang-format on

inline uint64_t ones(int n)
{
    return n >= 64 ? ~0ull : (1ull << n) - 1;
}

inline int bias(Kind k)
{
    return (1 << (k.exponent - 1)) - 1;
}

// A float from its fields. The unbiased exponent is clamped to the finite
// range, whose lowest value gives a subnormal.
inline uint64_t compose(Kind k, uint64_t sign, int power, uint64_t fraction)
{
    uint64_t field = std::clamp(power + bias(k), 0, 2 * bias(k));
    uint64_t x = (sign & 1) << k.exponent | field;
    x = x << k.fraction | (fraction & ones(k.fraction));
    return x << (k.width - 1 - k.exponent - k.fraction);
}

// 64-bit FNV-1a.
inline uint64_t digest(const void *data, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
    return hash;
}

// SplitMix64. Draw once in an expression: C++ leaves the order of two open.
struct Random {
    uint64_t state;
    explicit Random(const std::string &name)
        : state(digest(name.data(), name.size()))
    {
    }
    uint64_t bits()
    {
        uint64_t z = state += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        return z ^ z >> 31;
    }
    int between(int low, int high)
    {
        return low + int(bits() % (high - low + 1));
    }
    bool one_in(int n)
    {
        return bits() % n == 0;
    }
};

inline bool print_all;

inline void read_options(int argc, char **argv)
{
    print_all = argc == 2 && !strcmp(argv[1], "--all");
    if (argc > 1 && !print_all) {
        fprintf(stderr, "usage: %s [--all]\n", argv[0]);
        exit(2);
    }
}

inline void check(cudaError_t error, const std::string &what)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s: %s\n", what.c_str(), cudaGetErrorString(error));
        exit(1);
    }
}

inline void finish_launch(const std::string &name)
{
    check(cudaGetLastError(), name);
    check(cudaDeviceSynchronize(), name);
}

using Bytes = std::vector<uint8_t>;

// A vector's copy in device memory.
struct OnDevice {
    void *data;
    size_t size;
    template <class T>
    explicit OnDevice(const std::vector<T> &v) : size(v.size() * sizeof(T))
    {
        check(cudaMalloc(&data, size), "cudaMalloc");
        check(cudaMemcpy(data, v.data(), size, cudaMemcpyHostToDevice),
              "copy in");
    }
    OnDevice(const OnDevice &) = delete;
    ~OnDevice()
    {
        cudaFree(data);
    }
    template <class T> operator T *() const
    {
        return (T *)data;
    }
    template <class T = uint8_t> std::vector<T> read() const
    {
        std::vector<T> v(size / sizeof(T));
        check(cudaMemcpy(v.data(), data, size, cudaMemcpyDeviceToHost),
              "copy out");
        return v;
    }
};

inline void append(Bytes &bytes, uint64_t x, int bits)
{
    for (int i = 0; i < bits; i += 8)
        bytes.push_back(uint8_t(x >> i));
}

inline Bytes random_bytes(Random &random, size_t size)
{
    Bytes bytes;
    while (bytes.size() < size)
        append(bytes, random.bits(), 8);
    return bytes;
}

// One element of a matrix. Exact floats are whole numbers from -4 to 4, and
// the others are spread as widely as cannot overflow. A quarter of the 32-bit
// integers are close to overflowing.
inline uint64_t matrix_element(Random &random, Kind k, bool exact)
{
    uint64_t x = random.bits();
    if (!k.exponent)
        return k.width == 32 && random.one_in(4) ? 0x7fff8000 + x % 0x10000 : x;
    if (!exact) {
        int spread = k.exponent <= 5 ? 4 : 8;
        return compose(k, x >> 63, random.between(-spread, spread), x);
    }
    uint64_t n = x % 5;
    int power = n / 2 ? (n / 4 ? 2 : 1) : 0;
    return n ? compose(k, x >> 63, power, n << (k.fraction - power)) : 0;
}

inline Bytes matrix(Random &random, Kind k, bool exact, size_t size)
{
    Bytes bytes;
    while (bytes.size() < size)
        append(bytes, matrix_element(random, k, exact), k.width);
    return bytes;
}

// Calls run(name, exact) for both variants of a floating case, or once for
// an integer case.
template <class Run> void variants(const std::string &name, Kind k, Run run)
{
    if (!k.exponent)
        return run(name, false);
    run(name + "/exact", true);
    run(name + "/rounded", false);
}

// Prints lines of NAME, a label, an index and little-endian words.
inline void print_words(const std::string &name, const char *label,
                        const Bytes &bytes, size_t word, size_t per_line)
{
    size_t count = bytes.size() / word;
    for (size_t i = 0; i < count; i++) {
        uint64_t x = 0;
        memcpy(&x, &bytes[i * word], word);
        if (i % per_line == 0)
            printf("%s %s %zx", name.c_str(), label, i);
        printf(" %0*" PRIx64, int(2 * word), x);
        if ((i + 1) % per_line == 0 || i + 1 == count)
            putchar('\n');
    }
}

// Input arrays are printed 16 words a line, to keep the listing small.
inline void print_input(const std::string &name, const char *label,
                        const Bytes &bytes, size_t word = 4)
{
    if (print_all)
        print_words(name, label, bytes, word, 16);
}

inline void print_result(const std::string &name, const Bytes &bytes,
                         size_t word = 4)
{
    if (print_all)
        print_words(name, "=", bytes, word, 1);
    else
        printf("%s %016" PRIx64 "\n", name.c_str(),
               digest(bytes.data(), bytes.size()));
}

inline __device__ uint32_t shared_address(const void *p)
{
    return uint32_t(__cvta_generic_to_shared(p));
}

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
