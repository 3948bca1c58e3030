// Tangled from chapters/17-tensor-gemm.nw; edit that file.
#include "parperf/halves.h"
#include "tensor-gemm/inputs.h"
#define RUNG_LIST "tensor-gemm/rungs.def"
#include "harness/table.h"

static double bytes(const size_t *size, enum device device)
{
    return device == GPU ? (double)bytes_of_parts(size[0], size[1], size[2])
                         : 0;
}

int main(int argc, char **argv)
{
    static struct problem problem = {
        .name = "tensor-gemm",
        .about = "Multiplies A (m by n) and B (n by p) to FP32's accuracy.",
        PRODUCT_PROBLEM,
        .usual = {[GPU] = "4096x4096x4096"},
        .rungs = rungs,
        .check = check_answer,
        .extras = {{"inputs", KINDS_OF_INPUT, &kind_of_input, KINDS_OF_INPUT}},
    };
    problem.bytes = bytes;
    problem.generate = generate_inputs;
    problem.poison = poison_answer;
    problem.small = "1x1x1,5x127x3,1x128x1,9x200x18,261x130x3,2x129x131,"
                    "3x2300x2";
    problem.large = "4093x4099x4097,9000001x129x2,2x129x9000001,"
                    "46349x128x46349,46349x46349x1,1x46348x46348";
    return harness_main(&problem, argc, argv);
}
