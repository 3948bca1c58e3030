// Tangled from the chapter harness; edit that.
#include "harness/vectors.h"
#include <string.h>

const char *name_of_vectors;

enum pp_vectors chosen_vectors(void)
{
    if (!name_of_vectors)
        return pp_widest_vectors();
    enum pp_vectors kind = !strcmp(name_of_vectors, "avx512") ? PP_AVX512
                           : !strcmp(name_of_vectors, "avx2") ? PP_AVX2
                                                              : PP_PORTABLE;
    if (!pp_has_vectors(kind))
        die(BAD_INPUT, "this processor has no %s", name_of_vectors);
    return kind;
}

void note_chosen_vectors(void)
{
    const char *names[] = {"portable", "AVX2", "AVX-512"};
    note_library("%s vectors", names[chosen_vectors()]);
}
