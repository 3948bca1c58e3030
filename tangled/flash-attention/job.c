// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/job.h"
#include "harness/options.h"
#include <math.h>
#include <string.h>

const char *precision_name, *mask_name, *kind_of_input, *key_count;

pp_precision chosen_precision(void)
{
    return strcmp(precision_name, "fp16") == 0   ? PP_FP16
           : strcmp(precision_name, "fp32") == 0 ? PP_FP32
                                                 : PP_FP64;
}

size_t keys_for(size_t length)
{
    if (key_count)
        return whole_number(key_count, "--keys", 1, INT32_MAX);
    bool varied = options.small && !options.sizes && length % 2 == 1;
    return varied ? tiles_in(700, length) : length;
}

struct heads heads_of(const struct job *j, enum device device)
{
    bool there = device == GPU;
    return (struct heads){chosen_precision(),
                          strcmp(mask_name, "causal") == 0,
                          j->count,
                          j->m,
                          j->n,
                          j->d,
                          j->d,
                          M_LOG2E / sqrt((double)j->d),
                          there ? j->gpu_q : j->q,
                          there ? j->gpu_k : j->k,
                          there ? j->gpu_v : j->v,
                          there ? j->gpu_r : j->r};
}

double number_at(const struct job *job, const char *x, size_t e)
{
    return job->each == 2   ? widen_half(((const uint16_t *)x)[e])
           : job->each == 4 ? ((const float *)x)[e]
                            : ((const double *)x)[e];
}

bool inputs_are(const char *kind)
{
    return strcmp(kind_of_input, kind) == 0;
}

static double multiplier(const struct job *job, char matrix, size_t row,
                         size_t column, bool negative)
{
    bool halves = job->each == 2, last = row == job->n - 1;
    int reach = halves ? 5 : 50;
    int shift = (int)(scramble(column + 1) % (2 * reach + 1)) - reach;
    double wide = ldexp(1, matrix == 'q' ? -shift : shift);
    if (inputs_are("peaked"))
        return matrix == 'q' ? 8 : 1;
    if (inputs_are("positive") && matrix == 'v')
        return negative ? -1 : 1;
    if (inputs_are("huge"))
        return matrix == 'v' ? 1 : 8192;
    if (inputs_are("outlier") && last && matrix != 'q')
        return matrix == 'k' ? 1024 : halves ? 0x1p12 : 0x1p60;
    if (inputs_are("mixed") && matrix == 'q' && row % 7 == 6)
        return halves ? 8192 : wide * 0x1p30;
    if (inputs_are("mixed"))
        return matrix == 'q' && row % 3 == 2 ? 8 * wide : wide;
    return inputs_are("wide") ? wide : 1;
}

static void fill(const struct job *job, char *x, char matrix, uint64_t seed)
{
    size_t rows = matrix == 'q' ? job->m : job->n, d = job->d;
    bool flat = inputs_are("flat");
#pragma omp parallel for if (job->count * rows * d > 65536)
    for (size_t e = 0; e < job->count * rows * d; e++) {
        uint64_t bits = random_bits(seed, e);
        double radius = sqrt(-2 * log(((double)(bits >> 32) + 1) * 0x1p-32));
        double y = radius * cos(2 * M_PI * (uint32_t)bits * 0x1p-32);
        y *= flat ? 1 : multiplier(job, matrix, e / d % rows, e % d, y < 0);
        if (job->each == 2)
            ((uint16_t *)x)[e] = narrow_to_half(y);
        else if (job->each == 4)
            ((float *)x)[e] = (float)y;
        else
            ((double *)x)[e] = y;
    }
}

void generate(struct job *job, uint64_t seed)
{
    fill(job, job->q, 'q', 3 * seed);
    fill(job, job->k, 'k', 3 * seed + 1);
    fill(job, job->v, 'v', 3 * seed + 2);
}
