// Tangled from the chapter sim-libraries; edit that.
#include "gpusim/libraries/jobs.h"
#include <math.h>

enum distribution { BITS, UNIFORM, NORMAL, LOG_NORMAL };
enum { FIRST_QUASI_RANDOM = 200, RAND_FAILED = 201, RAND_ODD_LENGTH = 105 };

struct generator {
    CUstream stream;
    uint64_t seed, next;
    bool on_host;
};

static uint64_t mixed(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

// Above 0, and at most 1.
static double uniform(uint64_t seed, uint64_t i)
{
    return (double)((mixed(mixed(seed) + (i + 1) * 0x9e3779b97f4a7c15U) >> 11) +
                    1) *
           0x1p-53;
}

static void fill(const struct job *job)
{
    const struct dense *out = job->operands;
    const double *shape =
        job->operands[1].values; // the mean, and the deviation
    uint64_t how = job->choices[0], seed = job->choices[1],
             first = job->choices[2];
    for (size_t i = 0; i < out->rows; i++) {
        double x = uniform(seed, first + i);
        if (how >= NORMAL)
            x = shape[0] + shape[1] * sqrt(-2 * log(x)) *
                               cos(2 * M_PI * uniform(~seed, first + i));
        out->values[i] = how == BITS         ? ceil(x * 0x1p32) - 1
                         : how == LOG_NORMAL ? exp(x)
                                             : x;
    }
}

static int generate(struct generator *g, void *to, size_t count,
                    cudaDataType type, enum distribution how, double mean,
                    double deviation)
{
    if (how >= NORMAL && count % 2)
        return misuse(CUDA_ERROR_INVALID_VALUE, NULL,
                      "%s needs an even count, not %zu", caller(), count),
               RAND_ODD_LENGTH;
    struct job job = {
        fill,
        {{to, type, WRITTEN | (g->on_host ? MAY_BE_HOST : 0), count, 1},
         {(double[]){mean, deviation}, CUDA_R_64F, READ | MAY_BE_HOST, 2, 1}},
        {how, g->seed, g->next}};
    g->next += count;
    return !to || run_job(g->stream, &job) ? RAND_FAILED : 0;
}

static int create(struct generator **made, int kind, bool on_host)
{
    if (kind >= FIRST_QUASI_RANDOM)
        refuse("a quasi-random generator of cuRAND");
    return *made =
               copy_of(&(struct generator){.on_host = on_host}, sizeof **made),
           0;
}

// clang-format off
#define G struct generator *g
#define DOES(name, parameters, ...) \
    EXPORTED int curand##name parameters { CALL; return __VA_ARGS__; }
#define FILLS(name, type, how) DOES(Generate##name, (G, void *to, size_t n), \
    generate(g, to, n, CUDA_R_##type, how, 0, 0))
#define SHAPED(name, T, type, how) DOES(Generate##name,                      \
    (G, void *to, size_t n, T mean, T deviation),                            \
    generate(g, to, n, CUDA_R_##type, how, mean, deviation))
DOES(CreateGenerator, (struct generator **g, int kind), create(g, kind, false))
DOES(CreateGeneratorHost, (struct generator **g, int kind),
     create(g, kind, true))
DOES(DestroyGenerator, (G), free(g), 0)
DOES(SetStream, (G, CUstream stream), g->stream = stream, 0)
DOES(SetPseudoRandomGeneratorSeed, (G, uint64_t seed), g->seed = seed, 0)
DOES(SetGeneratorOffset, (G, uint64_t offset), g->next = offset, 0)
DOES(SetGeneratorOrdering, (UNUSED G, UNUSED int order), 0)
FILLS(, 32U, BITS) FILLS(Uniform, 32F, UNIFORM)
FILLS(UniformDouble, 64F, UNIFORM)
SHAPED(Normal, float, 32F, NORMAL) SHAPED(NormalDouble, double, 64F, NORMAL)
SHAPED(LogNormal, float, 32F, LOG_NORMAL)
SHAPED(LogNormalDouble, double, 64F, LOG_NORMAL)
    // clang-format on
