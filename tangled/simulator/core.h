// Tangled from chapters/92-simulator.nw; edit that file.
// What instrumented code may call.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define CALLER __builtin_return_address(0)
#define UNWATCHED __attribute__((no_sanitize_thread, noinline))

struct uint3 {
    unsigned x, y, z;
};

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

extern uint3 threadIdx, blockIdx;
extern dim3 blockDim, gridDim;
constexpr int warpSize = 32;

namespace sim
{
using Address = const void *;
enum Kind { LOAD, STORE, ATOMIC };

struct Shape {
    Address kernel, from;
    dim3 grid, block;
    size_t shared;
};

void run(const Shape &, void (*body)(void *), void *argument);
void start_watching();
void launch_bounds(unsigned threads, unsigned blocks = 0);
void *shared(const void *site, const char *name, size_t bytes);
void *dynamic_shared();

void access(const void *, size_t bytes, size_t alignment, Kind, Address from);
void copy_vector(void *to, const void *source, size_t bytes, Address from);
void begin_atomic(const void *, size_t bytes, Address from);
void give_way();
int barrier(bool vote, Address from); // returns the number of true votes

struct Offers { // what each lane of a warp brought to a meeting
    unsigned present;
    uint64_t values[warpSize];
};
const Offers &meet(unsigned mask, uint64_t value, bool orders, Address from);
unsigned lane();

void start_copy(void *to, const void *source, size_t bytes, size_t zeros,
                Address from);
void commit_copies();
void finish_copies(size_t groups_left, Address from);
} // namespace sim
