// Tangled from chapters/17-tensor-gemm.nw; edit that file.
#include "tensor-gemm/inputs.h"

const char *no_tensor_cores(void)
{
    return "built without ptx";
}
