// Tangled from the chapter parperf; edit that.
// The choice among the CPU's vector instructions.
#pragma once
#include "parperf/core/core.h"

enum pp_vectors { PP_PORTABLE, PP_AVX2, PP_AVX512 };

static inline bool pp_has_vectors(enum pp_vectors kind)
{
#ifdef __x86_64__
    if (kind == PP_AVX512)
        return __builtin_cpu_supports("avx512f");
    if (kind == PP_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
    return kind == PP_PORTABLE;
}

static inline enum pp_vectors pp_widest_vectors(void)
{
    if (pp_has_vectors(PP_AVX512))
        return PP_AVX512;
    return pp_has_vectors(PP_AVX2) ? PP_AVX2 : PP_PORTABLE;
}
