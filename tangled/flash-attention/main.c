// Tangled from the chapter flash-attention; edit that.
#include "attention/pytorch.h"
#include "flash-attention/job.h"
#include "harness/options.h"
#include <math.h>

// Those from UNFUSED on have a backward pass.
enum kind {
    ANY,
    SOFTMAX,
    STORES,
    TENSOR,
    HOPPER,
    HALVES,
    FLOATS,
    TF32,
    ROWS,
    UNFUSED,
    WHOLE,
    BACK_LINES,
    BACK_TF32,
    BACK_HALVES
};
#define RUNG_LIST "flash-attention/rungs.def"
#include "harness/table.h"

static const char *declines(const struct rung *rung, const size_t *size)
{
    struct heads h = {chosen_precision(), .dk = size[2], .dv = size[2]};
    double scores = (double)size[0] * (double)size[1] * keys_for(size[1]);
    bool back = !pass_is("forward"), biased = biases_for(1),
         narrow = h.dk <= 128;
    if (back && (h.precision != PP_FP32 || h.dk > 256))
        return "the backward pass is for fp32, with d up to 256";
    if (back ? rung->kind < UNFUSED : rung->kind > WHOLE)
        return options.named ? "it is for the other pass" : "";
    if (biased && h.precision == PP_FP16 &&
        (rung->kind == HOPPER || rung->kind == HALVES))
        return "it takes no bias";
    switch (rung->kind) {
    case ROWS:
        return h.precision == PP_FP16 || !narrow ||
                       (size[1] > 16 && scores > 0x1p20)
                   ? "it is for a few queries in fp32 or fp64, with d up to 128"
                   : NULL;
    case BACK_HALVES:
        if (biased)
            return "it gives no gradient for a bias";
        // fall through
    case BACK_TF32:
    case TF32:
        return h.precision != PP_FP32 || !narrow
                   ? "it is for fp32, with d up to 128"
                   : NULL;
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
    double products = !job->back ? 2 : pass_is("both") ? 7 : 5; // the fewest
    return (struct work){2 * products * pairs * job->count * job->d, "flop"};
}

static void defaults(void)
{
    bool all = options.small || options.large;
    if (!precision_name)
        precision_name = all ? "fp16,fp32,fp64" : "fp32";
    if (!mask_name)
        mask_name = all ? "none,causal" : "none";
    if (!pass_name)
        pass_name = all && !options.sizes ? "forward,backward" : "forward";
    if (input_file && kind_of_input)
        die(BAD_INPUT, "give either --from or --inputs");
    if (!kind_of_input)
        kind_of_input = input_file ? "real" : all ? "mixed" : "flat";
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
                {"mask", "none, causal, bias or shared-bias", &mask_name,
                 "none,causal,bias,shared-bias"},
                {"pass", "forward, backward or both", &pass_name,
                 "forward,backward,both"},
                {"inputs",
                 "flat, peaked, positive, huge, wide, outlier, climbing or "
                 "mixed",
                 &kind_of_input,
                 "flat,peaked,positive,huge,wide,outlier,climbing,mixed"},
                {"from", "a file of activations, to use instead", &input_file,
                 NULL},
                {"keys", "the length of the keys, if not that of the queries",
                 &key_count, NULL},
            },
    };
    return harness_main(&problem, argc, argv);
}
