#include "testing.cuh"
#include <algorithm>
#include <numeric>

typedef std::vector<uint32_t> words;

// A key's place in the order that the header describes.
static int64_t rank_of(uint32_t key, pp_order order)
{
    int64_t size = key & INT32_MAX;
    int64_t rank = order.type == PP_UNSIGNED ? (int64_t)key
                   : order.type == PP_SIGNED ? (int32_t)key
                   : key >> 31               ? -size - 1
                                             : size;
    return order.descending ? -rank : rank;
}

// Many keys come twice, and among them are both zeros, infinities and NaNs.
static words awkward_keys(size_t n, int bits)
{
    const uint32_t special[] = {0,          1U << 31,   ~0U,       0x7f800000,
                                0xff800000, 0x7fc00000, 0x7fffffff};
    std::mt19937 random(n);
    words keys(n);
    for (size_t i = 0; i < n; i++) {
        uint32_t key = i % 5 == 4    ? keys[random() % i]
                       : i % 11 == 1 ? special[random() % 7]
                                     : random();
        keys[i] = bits % 32 ? key % (1U << bits) : key;
    }
    return keys;
}

template <typename Value>
static void try_sort(size_t n, pp_order order, cudaStream_t stream)
{
    words keys = awkward_keys(n, order.bits), due(n);
    std::vector<Value> values(n);
    std::iota(values.begin(), values.end(), ~(Value)0 - n);
    std::vector<Value> moved = values;
    auto key_of = [&](Value v) { return keys[v - values[0]]; };
    std::stable_sort(moved.begin(), moved.end(), [&](Value a, Value b) {
        return rank_of(key_of(a), order) < rank_of(key_of(b), order);
    });
    std::transform(moved.begin(), moved.end(), due.begin(), key_of);
    on_gpu<uint32_t> in(keys, 1, stream), out(words(n), 3, stream),
        alone(words(n), 0, stream);
    on_gpu<Value> with(values, 1, stream), to(values, 0, stream);
    odd_work work(pp_sort_work(n, sizeof(Value)), stream);
    pp_gpu pooled = {stream, nullptr, 0};
    SUCCEEDS(pp_sort_pairs(&work.gpu, &order, n, in.data, out.data,
                           sizeof(Value), with.data, to.data));
    SUCCEEDS(pp_sort(&pooled, &order, n, in.data, alone.data));
    EXPECT(out.fetch() == due && to.fetch() == moved && alone.fetch() == due,
           "%zu keys of type %d, descending %d, bits %d", n, order.type,
           order.descending, order.bits);
    EXPECT(in.fetch() == keys && with.fetch() == values, "the input changed");
}

int main(int argc, char **argv)
{
    in_two_threads([](cudaStream_t stream, int number) {
        for (pp_key type : {PP_UNSIGNED, PP_SIGNED, PP_FLOAT})
            for (size_t n : {1023, 8193}) // by ranks, and in small tiles
                try_sort<uint32_t>(n + type, {type, number == 1, 0}, stream);
        for (int bits : {1, 9, 24})
            try_sort<uint64_t>(12288 + number, {PP_UNSIGNED, number == 1, bits},
                               stream);
        try_sort<uint64_t>(number, {}, stream);
    });
    try_sort<uint64_t>(8192, {PP_UNSIGNED, true, 9}, nullptr);
    // Enough for the larger tiles, on the simulator's small cards.
    try_sort<uint32_t>(18433, {PP_FLOAT, true, 0}, nullptr);
    try_sort<uint32_t>(50001, {PP_UNSIGNED, false, 8}, nullptr);
    try_sort<uint64_t>(33001, {PP_UNSIGNED, false, 8}, nullptr);
    if (large_wanted(argc, argv)) {
        try_sort<uint32_t>(5000011, {PP_FLOAT, true, 0}, nullptr);
        try_sort<uint64_t>(5000011, {PP_SIGNED, false, 0}, nullptr);
    }
    on_gpu<uint32_t> x({3, 1, 2}, 0), y({7, 7, 7}, 0);
    on_gpu<uint64_t> space({0}, 0);
    pp_gpu cramped = {nullptr, space.data, 1};
    for (pp_order bad : {pp_order{PP_FLOAT, false, 8},
                         {PP_UNSIGNED, false, 33},
                         {PP_UNSIGNED, false, -1},
                         {(pp_key)3, false, 0}})
        EXPECT(pp_sort(nullptr, &bad, 3, x.data, y.data) == PP_BAD_ARGUMENT,
               "type %d, bits %d", bad.type, bad.bits);
    EXPECT(pp_sort(nullptr, nullptr, 3, x.data, x.data) == PP_BAD_ARGUMENT,
           "in place");
    EXPECT(pp_sort_pairs(nullptr, nullptr, 3, x.data, y.data, 2, x.data,
                         y.data) == PP_BAD_ARGUMENT,
           "values of two bytes");
    on_gpu<uint32_t> many(words(9000), 0), sorted(words(9000), 0);
    EXPECT(pp_sort(&cramped, nullptr, 9000, many.data, sorted.data) ==
               PP_SMALL_WORK,
           "one byte");
    EXPECT(y.fetch() == words({7, 7, 7}), "a refusal wrote something");
    SUCCEEDS(pp_sort(nullptr, nullptr, 3, x.data, y.data));
    EXPECT(y.fetch() == words({1, 2, 3}), "with no order");
    puts("ok");
}
