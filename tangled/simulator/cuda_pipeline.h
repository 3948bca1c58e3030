// Tangled from chapters/92-simulator.nw; edit that file.
// The simulator's stand-in for CUDA's asynchronous copies.
#pragma once
#include "simulator/core.h"

inline void __pipeline_memcpy_async(void *to, const void *source, size_t bytes,
                                    size_t zeros = 0)
{
    sim::start_copy(to, source, bytes, zeros, CALLER);
}

// clang-format off
inline void __pipeline_commit() { sim::commit_copies(); }
inline void __pipeline_wait_prior(size_t n) { sim::finish_copies(n, CALLER); }
