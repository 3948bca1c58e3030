// Tangled from chapters/20-attention.nw; edit that file.
#include "attention/loops.h"

const char *kind_of_vectors, *vectors_in_use;

static bool wanted(const char *name)
{
    return !kind_of_vectors || strcmp(kind_of_vectors, name) == 0;
}

static const struct loops *using(const char *name, const struct loops *loops)
{
    vectors_in_use = name;
    return loops;
}

const struct loops *best_loops(void)
{
    // choose the widest vectors that this processor has
#ifdef __x86_64__
    if (wanted("avx512") && __builtin_cpu_supports("avx512f"))
        return using("AVX-512", &avx512_loops);
    if (wanted("avx2") && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma"))
        return using("AVX2", &avx2_loops);
#endif
    if (wanted("portable"))
        return using("portable", &portable_loops);
    die(BAD_INPUT, "this processor has no %s", kind_of_vectors);
}
