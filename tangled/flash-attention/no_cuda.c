// Tangled from the chapter flash-attention; edit that.
#include "flash-attention/job.h"

double widen_half(uint16_t bits)
{
    die(WRONG, "the half %#x cannot be read without CUDA", bits);
}

uint16_t narrow_to_half(double x)
{
    die(WRONG, "%g cannot be made a half without CUDA", x);
}
