// Tangled from the chapter attention; edit that.
#include "attention/cpu/loops.h"

const struct loops *best_loops(void)
{
#ifdef __x86_64__
    if (chosen_vectors() != PP_PORTABLE)
        return chosen_vectors() == PP_AVX512 ? &avx512_loops : &avx2_loops;
#endif
    return &portable_loops;
}
