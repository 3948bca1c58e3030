// Tangled from the chapter flash-attention; edit that.
#include "attention/pytorch.h"
#include "flash-attention/job.h"
#include "harness/options.h"
#include <math.h>

enum kind { ANY, SOFTMAX, STORES, UNFUSED, TENSOR, HOPPER, HALVES, FLOATS };
#define RUNG_LIST "flash-attention/rungs.def"
#include "harness/table.h"

static const char *declines(const struct rung *rung, const size_t *size)
{
    struct heads h = {chosen_precision(), .dk = size[2], .dv = size[2]};
    double scores = (double)size[0] * (double)size[1] * keys_for(size[1]);
    switch (rung->kind) {
    case SOFTMAX:
    case UNFUSED:
        if (h.precision == PP_FP16)
            return "scores are not stored as halves";
        // fall through
    case STORES: return scores > 0x1p33 ? "there are too many scores" : NULL;
    case TENSOR: return tensor_cores_take(&h) ? NULL : "d is over 256";
    case HOPPER: return hopper_takes(&h) ? NULL : "its tiles would not fit";
    case HALVES:
        return h.precision != PP_FP16 || h.dk > 128
                   ? "it is for fp16, with d up to 128"
                   : NULL;
    case FLOATS:
        return h.precision != PP_FP32 || h.dk > 256
                   ? "it is for fp32, with d up to 256"
                   : NULL;
    default: return NULL;
    }
}

static struct work work(const struct job *job, const struct rung *rung)
{
    double m = job->m, n = job->n, pairs = m * n, square = fmin(m, n);
    if (rung->kind == SOFTMAX)
        return (struct work){job->count * pairs * (job->each == 8 ? 16 : 8),
                             "B"};
    if (heads_of(job, CPU).causal)
        pairs = square * (square + 1) / 2 + (m - square) * n;
    return (struct work){4 * pairs * job->count * job->d, "flop"};
}

static void defaults(void)
{
    bool all = options.small || options.large;
    if (!precision_name)
        precision_name = all ? "fp16,fp32,fp64" : "fp32";
    if (!mask_name)
        mask_name = all ? "none,causal" : "none";
    if (!kind_of_input)
        kind_of_input = all ? "mixed" : "flat";
    keys_for(1); // refuses a bad --keys, even where nothing can run
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "flash-attention",
        .about = "R = softmax(Q K' / sqrt(d)) V for each head, on the GPU.",
        .dimensions = "heads length d",
        .largest = INT32_MAX,
        .usual = {[GPU] = "16x4096x128"},
        .small = "1x1x9,3x131x1,1x130x72,1x5x130",
        .large = "3x4099x67,5x2053x256,70001x5x24,2x20011x128",
        .rungs = rungs,
        .layout = job_layout,
        .generate = generate,
        .reference = reference,
        .check = check,
        .work = work,
        .destroy = pytorch_forget,
        .declines = declines,
        .defaults = defaults,
        // the program's own options
        .extras =
            {
                {"precision", "fp16, fp32 (the default) or fp64",
                 &precision_name, "fp16,fp32,fp64"},
                {"mask", "none or causal", &mask_name, "none,causal"},
                {"inputs",
                 "flat, peaked, positive, huge, wide, outlier or mixed",
                 &kind_of_input,
                 "flat,peaked,positive,huge,wide,outlier,mixed"},
                {"keys", "the length of the keys, if not that of the queries",
                 &key_count, NULL},
            },
    };
    return harness_main(&problem, argc, argv);
}
