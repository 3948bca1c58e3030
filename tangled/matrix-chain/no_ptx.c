// Tangled from chapters/14-matrix-chain.nw; edit that file.
#include "matrix-chain/job.h"

const char *no_tensor_cores(void)
{
    return "built without ptx";
}
