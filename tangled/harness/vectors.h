// Tangled from chapters/90-harness.nw; edit that file.
// The user's choice among the CPU's vector instructions.
#pragma once
#include "harness/harness.h"
#include "parperf/vectors.h"

enum pp_vectors chosen_vectors(void) LINKED_AS(chosen_vectors);
void note_chosen_vectors(void); // records the choice with the result

extern const char *name_of_vectors LINKED_AS(vectors);
#define VECTORS_OPTION                                               \
    {                                                                \
        "vectors", "avx512, avx2 or portable (default: the widest)", \
            &name_of_vectors, "avx512,avx2,portable"                 \
    }
