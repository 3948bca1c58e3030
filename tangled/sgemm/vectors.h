// Tangled from chapters/15-sgemm.nw; edit that file.
// The choice among the CPU's vector instructions, and memory to pack into.
#pragma once
#include "harness/harness.h"

enum vectors { PORTABLE, AVX2, AVX512 };
C_LINKAGE enum vectors best_vectors(void);
C_LINKAGE void note_vectors(void); // records that choice with the result

extern const char *kind_of_vectors;
#define VECTORS_OPTION                                               \
    {                                                                \
        "vectors", "avx512, avx2 or portable (default: the widest)", \
            &kind_of_vectors, "avx512,avx2,portable"                 \
    }

// What an earlier call left there is kept, unless this one asks for more.
C_LINKAGE void *workspace(size_t count, size_t each);
C_LINKAGE void release_workspace(void);
