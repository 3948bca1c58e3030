// Tangled from the chapter masked-matmul; edit that.
// What every use of Hopper's instruction wgmma needs.
#pragma once

#define TEN(n)                                                            \
    "%" #n "0,%" #n "1,%" #n "2,%" #n "3,%" #n "4,%" #n "5,%" #n "6,%" #n \
    "7,%" #n "8,%" #n "9,"
#define FOUR(i) "+f"(d[i]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3])
#define SIXTEEN(i) FOUR(i), FOUR((i) + 4), FOUR((i) + 8), FOUR((i) + 12)

template <int N> __device__ void pin(float (&sums)[N])
{
    for (float &sum : sums)
        asm volatile("" : "+f"(sum)::"memory");
}

template <int N> __device__ void begin_products(float (&sums)[N])
{
    pin(sums);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

template <int N> __device__ void await_products(float (&sums)[N])
{
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    pin(sums);
}
