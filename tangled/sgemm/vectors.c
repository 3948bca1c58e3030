// Tangled from chapters/15-sgemm.nw; edit that file.
#include "sgemm/vectors.h"
#include <string.h>

const char *kind_of_vectors;

static bool wanted(const char *name)
{
    return !kind_of_vectors || strcmp(kind_of_vectors, name) == 0;
}

enum vectors best_vectors(void)
{
    // choose the widest vectors that this processor has
#ifdef __x86_64__
    if (wanted("avx512") && __builtin_cpu_supports("avx512f"))
        return AVX512;
    if (wanted("avx2") && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma"))
        return AVX2;
#endif
    if (wanted("portable"))
        return PORTABLE;
    die(BAD_INPUT, "this processor has no %s", kind_of_vectors);
}

void note_vectors(void)
{
    const char *names[] = {"portable", "AVX2", "AVX-512"};
    note_library("%s vectors", names[best_vectors()]);
}
