// Tangled from chapters/20-attention.nw; edit that file.
#include "attention/loops.h"

const struct loops *best_loops(void)
{
#ifdef __x86_64__
    if (best_vectors() != PORTABLE)
        return best_vectors() == AVX512 ? &avx512_loops : &avx2_loops;
#endif
    return &portable_loops;
}
