// Tangled from the chapter attention; edit that.
#include "attention/cpu/loops.h"
#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f")))
typedef double vector __attribute__((vector_size(64)));
enum { LANES = 8, WIDE = 4, TALL = 6 };

#define splat _mm512_set1_pd // one number in every lane
#define load _mm512_loadu_pd
#define store _mm512_storeu_pd
#define madd _mm512_fmadd_pd // a b + c
#define larger _mm512_max_pd

#define LOOPS avx512_loops
#include "attention/cpu/vectorised.h"
#endif
