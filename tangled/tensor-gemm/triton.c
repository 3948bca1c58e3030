// Tangled from the chapter tensor-gemm; edit that.
#include "harness/options.h"
#include "harness/python.h"
#include "sgemm/rungs.h"
#include <stdlib.h>

const char *triton_obstacle(void)
{
    static int found = -1;
    if (gpu_sm_80_obstacle())
        return gpu_sm_80_obstacle();
    if (pytorch_obstacle())
        return pytorch_obstacle();
    if (found < 0)
        found = python_has("triton");
    return found ? NULL : "Triton is not installed";
}

void gpu_tf32x3(struct job *j)
{
    char line[160];
    FILE *questions = python_helper("tensor-gemm");
    fprintf(questions, "%zu %zu %zu %d\n", j->M, j->K, j->N, !options.warm);
    fwrite(j->a, sizeof(float), j->M * j->K, questions);
    fwrite(j->b, sizeof(float), j->K * j->N, questions);
    hear_helper(line, sizeof line);
    note_library("%s", line);
    hear_helper(line, sizeof line);
    claim_seconds(strtod(line, NULL));
    read_helper(j->c, sizeof(float) * j->M * j->N);
}
