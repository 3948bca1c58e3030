// Tangled from the chapter ceilings; edit that.
#include "parperf/peak/peak.h"

static inline __attribute__((always_inline)) double fp32(size_t count,
                                                         int chains)
{
    typedef float number;
    // do count multiply-adds of type number, and return the tally
    typedef number vector __attribute__((vector_size(VECTOR_BYTES)));
    size_t lanes = VECTOR_BYTES / sizeof(number);
    double done = 0;
    for (size_t left = tiles_in(count, chains * lanes); left > 0;) {
        size_t steps = smaller(left, 65536);
        left -= steps;
        // start each chain at its own number
        volatile int one = 1;
        vector a = (vector){0} + (number)one, b = (vector){0} + (number)one;
        vector x[CHAINS];
        for (int c = 0; c < chains; c++)
            x[c] = a * (number)c;
        // advance every chain by steps multiply-adds
        for (size_t s = 0; s < steps; s++)
#pragma GCC unroll 12
            for (int c = 0; c < chains; c++)
                x[c] = x[c] * a + b;
        for (int c = 0; c < chains; c++)
            for (size_t lane = 0; lane < lanes; lane++)
                done += (double)x[c][lane] - c;
    }
    return done;
}

static double fp64(size_t count)
{
    typedef double number;
    const int chains = CHAINS;
    // do count multiply-adds of type number, and return the tally
    typedef number vector __attribute__((vector_size(VECTOR_BYTES)));
    size_t lanes = VECTOR_BYTES / sizeof(number);
    double done = 0;
    for (size_t left = tiles_in(count, chains * lanes); left > 0;) {
        size_t steps = smaller(left, 65536);
        left -= steps;
        // start each chain at its own number
        volatile int one = 1;
        vector a = (vector){0} + (number)one, b = (vector){0} + (number)one;
        vector x[CHAINS];
        for (int c = 0; c < chains; c++)
            x[c] = a * (number)c;
        // advance every chain by steps multiply-adds
        for (size_t s = 0; s < steps; s++)
#pragma GCC unroll 12
            for (int c = 0; c < chains; c++)
                x[c] = x[c] * a + b;
        for (int c = 0; c < chains; c++)
            for (size_t lane = 0; lane < lanes; lane++)
                done += (double)x[c][lane] - c;
    }
    return done;
}

static double int32(size_t count)
{
    typedef uint32_t number;
    const int chains = CHAINS;
    // do count multiply-adds of type number, and return the tally
    typedef number vector __attribute__((vector_size(VECTOR_BYTES)));
    size_t lanes = VECTOR_BYTES / sizeof(number);
    double done = 0;
    for (size_t left = tiles_in(count, chains * lanes); left > 0;) {
        size_t steps = smaller(left, 65536);
        left -= steps;
        // start each chain at its own number
        volatile int one = 1;
        vector a = (vector){0} + (number)one, b = (vector){0} + (number)one;
        vector x[CHAINS];
        for (int c = 0; c < chains; c++)
            x[c] = a * (number)c;
        // advance every chain by steps multiply-adds
        for (size_t s = 0; s < steps; s++)
#pragma GCC unroll 12
            for (int c = 0; c < chains; c++)
                x[c] = x[c] * a + b;
        for (int c = 0; c < chains; c++)
            for (size_t lane = 0; lane < lanes; lane++)
                done += (double)x[c][lane] - c;
    }
    return done;
}

static double on_one_thread(enum arithmetic type, size_t count, int chains)
{
    if (type != FP32)
        return type == FP64 ? fp64(count) : int32(count);
    switch (chains) {
    case 1: return fp32(count, 1);
    case 2: return fp32(count, 2);
    case 4: return fp32(count, 4);
    case 6: return fp32(count, 6);
    case 8: return fp32(count, 8);
    default: return fp32(count, CHAINS);
    }
}

double pp_cpu_multiply_adds(enum arithmetic type, size_t count, int chains)
{
    if (count == 0)
        return 0;
    size_t piece = smaller(tiles_in(count, 128), (size_t)1 << 24);
    double done = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : done)
    for (size_t first = 0; first < count; first += piece)
        done += on_one_thread(type, smaller(piece, count - first), chains);
    return done;
}

pp_status pp_gpu_multiply_adds(enum arithmetic type, size_t count)
{
    return PP_WITH_CUDA(pp_tally_multiply_adds(type, count, NULL));
}
