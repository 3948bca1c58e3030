// What one block stores in a single access, another sees all of or none of.
#include "../cases.h"

using Word = unsigned long long;
constexpr Word BOTH_HALVES = 0x100000001;
constexpr int BLOCKS = 4, ROUNDS = 100000;

__device__ bool is_torn(Word w)
{
    return unsigned(w) != w >> 32;
}

__global__ void words(volatile Word *shared, int *torn)
{
    for (unsigned i = 1; i < ROUNDS; i++)
        if (blockIdx.x == 0)
            *shared = i * BOTH_HALVES;
        else if (is_torn(*shared))
            atomicAdd(torn, 1);
}

__global__ void vectors(Word *shared, int *torn)
{
    for (unsigned i = 1; i < ROUNDS; i++) {
        Word a = i * BOTH_HALVES, b = a;
        if (blockIdx.x == 0)
            asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};"
                         :
                         : "l"(shared), "l"(a), "l"(b));
        else
            asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                         : "=l"(a), "=l"(b)
                         : "l"(shared));
        if (is_torn(a) || a != b)
            atomicAdd(torn, 1);
    }
}

__global__ void atomics(Word *shared, int *torn)
{
    for (unsigned i = 1; i < ROUNDS; i++)
        if (blockIdx.x == 0)
            *(volatile Word *)shared = i * BOTH_HALVES;
        else if (is_torn(atomicAdd(shared, BOTH_HALVES)))
            atomicAdd(torn, 1);
}

template <class Kernel> void expect_whole(Kernel kernel)
{
    int *torn = zeroed(1);
    kernel<<<BLOCKS, 1>>>(zeroed<Word>(2), torn);
    EXPECT(download(torn, 1)[0] == 0);
}

CASE(whole_words)
{
    expect_whole(words);
}

CASE(whole_vectors)
{
    expect_whole(vectors);
}

CASE(whole_atomics)
{
    expect_whole(atomics);
}
