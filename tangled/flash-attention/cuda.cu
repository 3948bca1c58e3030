// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/job.h"
#include <cuda_fp16.h>

double widen_half(uint16_t bits)
{
    return __half2float(__half_raw{bits});
}

uint16_t narrow_to_half(double x)
{
    return __half_raw(__double2half(x)).x;
}
