// Tangled from the chapter tensor-gemm; edit that.
// Passing registers between warpgroups. COUNT is what a thread has afterwards.
#pragma once

template <int COUNT> __device__ void give_up_registers()
{
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COUNT));
}

template <int COUNT> __device__ void take_registers()
{
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COUNT));
}
