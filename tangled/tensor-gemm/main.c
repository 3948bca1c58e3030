// Tangled from the chapter tensor-gemm; edit that.
#include "tensor-gemm/inputs.h"
#include "tensor-gemm/manner.h"
#include <string.h>

// The bits of a rung's kind.
enum { TURNS = 1, REPEATS = 2, LONG_SUMS = 4, ONE_ROW = 8, ORDINARY = 16 };
const char *triton_obstacle(void);
#define RUNG_LIST "tensor-gemm/rungs.def"
#include "harness/table.h"

static const char *declines(const struct rung *rung, const size_t *size)
{
    if (transposed && strcmp(transposed, "none") != 0 && !(rung->kind & TURNS))
        return "it has no --transposed";
    if (in_a_row && !(rung->kind & REPEATS))
        return "it has no --in-a-row";
    bool turned = transposed && strcmp(transposed, "none") != 0;
    bool infinite = kind_of_input && strstr(kind_of_input, "infinite");
    if (copies && (!(rung->kind & TURNS) || turned || infinite))
        return "it has no --batch with these options";
    bool usual = !kind_of_input || strcmp(kind_of_input, "signed") == 0;
    if (rung->kind & ORDINARY && (!usual || only_checking()))
        return "it is run, and checked, only when timing ordinary input";
    if (rung->kind & ONE_ROW && size[0] > 1)
        return "it multiplies only a single row";
    bool too_short = rung->kind & LONG_SUMS && size[1] < FEWEST_FUSED_TERMS;
    return too_short ? "its sums are too short for thirds" : NULL;
}

static double bytes(const size_t *size, enum device device)
{
    struct batch all = batch_of(size[0], size[1], size[2]);
    double factors = 4 * ((double)all.a + (double)all.b);
    double batch =
        copies ? (double)all.count * (factors + 4 * (double)all.c) : 0;
    if (device == GPU)
        return batch + (double)bytes_of_parts(size[0], size[1], size[2]);
    return batch + (transposed ? factors : 0);
}

static struct work flops(const struct job *job, const struct rung *rung)
{
    struct work one = product_work(job, rung);
    one.amount *= (double)batch_of(1, 1, 1).count;
    return one;
}

int main(int argc, char **argv)
{
    static struct problem problem = {
        .name = "tensor-gemm",
        .about = "Multiplies A (M by K) and B (K by N) to FP32's accuracy.",
        PRODUCT_PROBLEM,
        .usual = {[GPU] = "4096x4096x4096"},
        .rungs = rungs,
        .check = check_answer,
        .declines = declines,
        .extras = {{"inputs", KINDS_OF_INPUT, &kind_of_input, KINDS_OF_INPUT},
                   {"a", "a matrix file to repeat as A", &file_of_a},
                   {"b", "a matrix file to repeat as B", &file_of_b},
                   {"transposed", "none, a, b or both: how the GPU stores them",
                    &transposed, "none,a,b,both"},
                   {"batch", "3, 64, 96 or 4096 products in one call", &copies,
                    "3,64,96,4096"},
                   {"in-a-row", "1, 10, 100, 300 or 1000 calls in a sample",
                    &in_a_row, "1,10,100,300,1000"}},
    };
    problem.bytes = bytes;
    problem.work = flops;
    problem.generate = generate_inputs;
    problem.poison = poison_answer;
    problem.small = "1x1x1,5x127x3,1x128x1,9x200x18,261x130x3,2x129x131,"
                    "3x2300x2";
    problem.large = "4093x4099x4097,9000001x129x2,2x129x9000001,"
                    "46349x128x46349,46349x46349x1,1x46348x46348";
    return harness_main(&problem, argc, argv);
}
