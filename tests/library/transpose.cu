#include "testing.cuh"

// Elements are handled as bits, so that NaNs can be compared.
using words = std::vector<uint32_t>;
constexpr uint32_t GUARD = 0xdeadbeef, SIGN = 1U << 31;

struct layout {
    size_t rows, columns;
    size_t pad_in, pad_out;     // elements between the rows
    size_t shift_in, shift_out; // floats past an aligned address
};

static bool is_nan(uint32_t bits)
{
    return (bits & ~SIGN) > 0x7f800000;
}

static words any_bits(size_t count)
{
    const uint32_t special[] = {0, SIGN, 1, 0x7f800000, 0x7f800001, 0xffc12345};
    std::mt19937 generator(count);
    words x(count);
    for (uint32_t &each : x)
        each = generator() % 4 ? generator() : special[generator() % 6];
    return x;
}

static auto function_for(size_t parts)
{
    return parts == 1 ? pp_transpose : pp_conjugate_transpose;
}

// An element has one part, or two.
static void try_layout(size_t parts, layout l, const pp_gpu *gpu)
{
    const size_t margin = 64;
    auto stream = (cudaStream_t)(gpu ? gpu->stream : nullptr);
    size_t ld_in = l.columns + l.pad_in, ld_out = l.rows + l.pad_out;
    words in = any_bits(parts * ((l.rows - 1) * ld_in + l.columns));
    words due(parts * l.columns * ld_out + 2 * margin, GUARD);
    on_gpu<uint32_t> from(in, l.shift_in, stream), to(due, l.shift_out, stream);
    SUCCEEDS(function_for(parts)(gpu, l.rows, l.columns, (float *)from.data,
                                 ld_in, (float *)to.data + margin, ld_out));
    words got = to.fetch();
    for (size_t i = 0; i < l.rows; i++)
        for (size_t j = 0; j < l.columns; j++)
            for (size_t part = 0; part < parts; part++) {
                size_t at = margin + parts * (j * ld_out + i) + part;
                due[at] = in[parts * (i * ld_in + j) + part] ^ (part * SIGN);
                if (part && is_nan(due[at]) && is_nan(got[at]))
                    due[at] = got[at];
            }
    EXPECT(got == due, "%zu by %zu of %zu floats, shifted by %zu and %zu",
           l.rows, l.columns, parts, l.shift_in, l.shift_out);
}

static void try_arguments(size_t parts)
{
    auto transpose = function_for(parts);
    on_gpu<uint32_t> from(words(64, 1), 0), to(words(64, GUARD), 0);
    float *in = (float *)from.data, *out = (float *)to.data;
    SUCCEEDS(transpose(nullptr, 0, 5, nullptr, 0, nullptr, 0));
    SUCCEEDS(transpose(nullptr, 5, 0, in, 0, out, 5));
    const size_t wraps = SIZE_MAX / 2 + 9;
    const pp_status refused[] = {
        transpose(nullptr, 2, 3, nullptr, 3, out, 2),
        transpose(nullptr, 2, 3, in, 3, nullptr, 2),
        transpose(nullptr, 2, 3, in, 2, out, 2),
        transpose(nullptr, 2, 3, in, 3, out, 1),
        transpose(nullptr, 2, 3, (float *)((char *)in + 2), 3, out, 2),
        transpose(nullptr, 2, 3, in, 3, (float *)((char *)out + 1), 2),
        transpose(nullptr, 2, 3, in, wraps, out, 2),
        transpose(nullptr, wraps, 1, in, 1, out, wraps),
        transpose(nullptr, 1UL << 32, 1UL << 32, in, 1UL << 32, out, 1UL << 32),
    };
    for (const pp_status &status : refused)
        EXPECT(status == PP_BAD_ARGUMENT, "case %td", &status - refused);
    EXPECT(to.fetch() == words(64, GUARD), "a refusal wrote something");
}

// Huge matrices are made and checked where they lie. Each word is a finite
// float that depends on all of its position.
static __device__ uint32_t word_at(size_t e)
{
    return (uint32_t)(e * 0x9e3779b97f4a7c15U >> 32) & ~(1U << 23);
}

static __global__ void fill(uint32_t *in, size_t count)
{
    size_t e = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (e < count)
        in[e] = word_at(e);
}

static __global__ void compare(const uint32_t *out, size_t parts, size_t rows,
                               size_t columns, uint32_t *wrong)
{
    size_t e = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t part = e % parts, i = e / parts % rows, j = e / parts / rows;
    size_t source = parts * (i * columns + j) + part;
    if (j < columns && out[e] != (word_at(source) ^ (part * SIGN)))
        atomicOr(wrong, 1);
}

static void try_huge(size_t parts, size_t rows, size_t columns)
{
    size_t count = parts * rows * columns, blocks = count / 256 + 1;
    uint32_t *in, *out;
    on_gpu<uint32_t> wrong(words(1, 0), 0);
    SUCCEEDS(cudaMalloc(&in, 4 * count));
    SUCCEEDS(cudaMalloc(&out, 4 * count));
    SUCCEEDS(cudaMemset(out, 0xff, 4 * count));
    fill<<<blocks, 256>>>(in, count);
    SUCCEEDS(function_for(parts)(nullptr, rows, columns, (float *)in, columns,
                                 (float *)out, rows));
    compare<<<blocks, 256>>>(out, parts, rows, columns, wrong.data);
    SUCCEEDS(cudaGetLastError());
    EXPECT(!wrong.fetch()[0], "%zu by %zu of %zu floats", rows, columns, parts);
    SUCCEEDS(cudaFree(in));
    SUCCEEDS(cudaFree(out));
}

int main(int argc, char **argv)
{
    const layout layouts[] = {
        {1, 1, 0, 0, 0, 0},    {1, 300, 0, 2, 1, 0},  {300, 1, 5, 0, 0, 1},
        {4, 261, 3, 1, 2, 2},  {517, 3, 0, 0, 3, 3},  {5, 5, 0, 0, 0, 0},
        {64, 64, 0, 0, 0, 0},  {64, 70, 1, 0, 0, 2},  {128, 5, 0, 8, 1, 7},
        {35, 79, 0, 0, 0, 0},  {131, 67, 9, 5, 2, 8}, {63, 130, 2, 4, 1, 4},
        {121, 33, 0, 2, 6, 6},
    };
    in_two_threads([&](cudaStream_t stream, int number) {
        pp_gpu gpu = {stream, nullptr, 0};
        for (layout l : layouts)
            try_layout(1 + number, l, &gpu);
    });
    for (size_t parts = 1; parts <= 2; parts++) {
        try_layout(parts, {19, 71, 1, 1, 0, 0}, nullptr);
        try_arguments(parts);
        try_huge(parts, 67, 9);
        if (large_wanted(argc, argv)) {
            try_layout(parts, {2049, 3001, 7, 3, 1, 5}, nullptr);
            try_huge(parts, 46349, 46351);
            try_huge(parts, 7, 9000011); // more than one grid can be tall
        }
    }
    if (large_wanted(argc, argv)) {
        try_huge(1, 5UL << 28, 3);
        try_huge(1, 1, (1UL << 32) + 5);
    }
    puts("ok");
}
