// Tangled from the chapter harness; edit that.
// The user's choice among the CPU's vector instructions.
#pragma once
#include "harness/harness.h"
#include "parperf/core/vectors.h"

enum pp_vectors chosen_vectors(void);
void note_chosen_vectors(void); // records the choice with the result

extern const char *name_of_vectors;
#define VECTORS_OPTION                                               \
    {                                                                \
        "vectors", "avx512, avx2 or portable (default: the widest)", \
            &name_of_vectors, "avx512,avx2,portable"                 \
    }
