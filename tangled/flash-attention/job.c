// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/job.h"
#include "harness/options.h"
#include <math.h>
#include <string.h>

const char *precision_name, *mask_name, *pass_name;
const char *kind_of_input, *key_count, *input_file;

bool pass_is(const char *name)
{
    return strcmp(pass_name, name) == 0;
}

size_t biases_for(size_t count)
{
    if (strcmp(mask_name, "shared-bias") == 0)
        return count % 8 ? 1 : 8;
    return strcmp(mask_name, "bias") == 0 ? count : 0;
}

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

pp_attention_arguments arguments_of(const struct job *j, enum device device)
{
    bool there = device == GPU;
    size_t heads = j->biases ? j->biases : j->count;
    pp_attention_arguments x = {
        chosen_precision(),       heads, j->m, j->n, j->d, j->d,
        .batch = j->count / heads};
    x.q = there ? j->gpu_q : j->q, x.k = there ? j->gpu_k : j->k;
    x.v = there ? j->gpu_v : j->v, x.r = there ? j->gpu_r : j->r;
    x.causal = strcmp(mask_name, "causal") == 0;
    x.bias = !j->biases ? NULL : there ? j->gpu_bias : j->bias;
    x.of_mask = (pp_strides){0, j->m * j->n, j->n};
    x.log_sums = there ? j->gpu_log_sums : NULL, x.long_log_sums = true;
    return x;
}

struct heads heads_of(const struct job *job, enum device device)
{
    pp_attention_arguments x = arguments_of(job, device);
    struct heads h;
    struct pp_span spans[HEADS_SPANS];
    if (!pp_describe_heads(&h, spans, &x))
        require_success(PP_BAD_ARGUMENT);
    return h;
}

double number_at(const struct job *job, const char *x, size_t e)
{
    return job->each == 2   ? widen_half(((const uint16_t *)x)[e])
           : job->each == 4 ? ((const float *)x)[e]
                            : ((const double *)x)[e];
}
