// Tangled from the chapter attention; edit that.
#include "attention/cpu/loops.h"
#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,fma")))
typedef double vector __attribute__((vector_size(32)));
enum { LANES = 4, WIDE = 2, TALL = 6 };

#define splat _mm256_set1_pd
#define load _mm256_loadu_pd
#define store _mm256_storeu_pd
#define madd _mm256_fmadd_pd
#define larger _mm256_max_pd

#define LOOPS avx2_loops
#include "attention/cpu/vectorised.h"
#endif
