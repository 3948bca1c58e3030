// Tangled from chapters/92-simulator.nw; edit that file.
// The functions that g++ calls from an instrumented kernel.
#include "simulator/machine.h"
using namespace sim;

#define HOOK(name, bytes, kind)                            \
    extern "C" void __tsan_##name##bytes(void *p)          \
    {                                                      \
        access(p, bytes, bytes, kind, CALLER);             \
    }                                                      \
    extern "C" void __tsan_volatile_##name##bytes(void *p) \
    {                                                      \
        give_way();                                        \
        access(p, bytes, bytes, kind, CALLER);             \
    }
#define HOOKS(bytes) HOOK(read, bytes, LOAD) HOOK(write, bytes, STORE)

// clang-format off
HOOKS(1) HOOKS(2) HOOKS(4) HOOKS(8) HOOKS(16)
    // clang-format on

    static void in_pieces(char *p, size_t bytes, Kind kind, Address from)
{
    size_t piece = ((uintptr_t)p | bytes) % 4 ? 1 : 4;
    for (size_t done = 0; done < bytes; done += piece)
        access(p + done, piece, piece, kind, from);
}

extern "C" {
void __tsan_init() {}

void __tsan_read_range(char *p, size_t bytes)
{
    in_pieces(p, bytes, LOAD, CALLER);
}

void __tsan_write_range(char *p, size_t bytes)
{
    in_pieces(p, bytes, STORE, CALLER);
}

void __sanitizer_cov_trace_pc()
{
    if (counting && running && running->watched)
        pause(READY);
}

void __ubsan_handle_out_of_bounds(void *, intptr_t index)
{
    fault(CALLER, "index %d is outside its array", (int)index);
}
}
