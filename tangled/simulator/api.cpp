// Tangled from chapters/92-simulator.nw; edit that file.
// The host's calls, and the harness's.
#include "simulator/machine.h"
#include <map>
#include <string.h>
extern "C" {
#include "harness/host.h"
}
using namespace sim;

cudaDeviceProp sim::properties = {"simulator",
                                  2,
                                  2048,
                                  MOST_THREADS,
                                  {1024, 1024, 64},
                                  {INT32_MAX, 65535, 65535},
                                  1 << 16,
                                  48 << 10,
                                  227 << 10};
uint64_t sim::seed;
bool sim::counting;

bool simulated(void)
{
    return true;
}

void simulator_configure(uint64_t new_seed, bool count, const int *grid_limits)
{
    seed = new_seed;
    counting = count;
    for (int d = 0; d < 3; d++)
        if (grid_limits[d] && grid_limits[d] < properties.maxGridSize[d])
            properties.maxGridSize[d] = grid_limits[d];
}

static std::map<Address, size_t> raised_limits;

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *to, int)
{
    *to = properties;
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute,
                                 int bytes)
{
    if ((size_t)bytes > properties.sharedMemPerBlockOptin)
        fault(CALLER, "no GPU gives a block %d bytes of shared memory", bytes);
    raised_limits[kernel] = bytes;
    return cudaSuccess;
}

size_t sim::shared_limit(Address kernel, bool dynamic_only)
{
    if (!raised_limits.count(kernel))
        return properties.sharedMemPerBlock;
    return dynamic_only ? raised_limits[kernel]
                        : properties.sharedMemPerBlockOptin;
}

static void expect(bool on_device, const void *p, size_t bytes, Address from)
{
    const Buffer *b = buffer_near(p);
    if (on_device != (b != nullptr))
        fault(from, "a pointer to the %s's memory was expected",
              on_device ? "GPU" : "host");
    if (b && (p < b->base || (const char *)p + bytes > b->base + b->bytes))
        fault(from, "%zu bytes run outside a global buffer of %zu", bytes,
              b->bytes);
}

cudaError_t cudaMemcpy(void *to, const void *source, size_t bytes,
                       cudaMemcpyKind kind, cudaStream_t)
{
    bool within = kind == cudaMemcpyDeviceToDevice;
    expect(within || kind == cudaMemcpyHostToDevice, to, bytes, CALLER);
    expect(within || kind == cudaMemcpyDeviceToHost, source, bytes, CALLER);
    memcpy(to, source, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *to, int byte, size_t bytes, cudaStream_t)
{
    expect(true, to, bytes, CALLER);
    memset(to, byte, bytes);
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **p, size_t bytes)
{
    *p = new_buffer(bytes).base;
    return cudaSuccess;
}

cudaError_t cudaFree(void *p)
{
    const Buffer *buffer = buffer_near(p);
    if (p && (!buffer || buffer->base != p))
        fault(CALLER, "this pointer is not from cudaMalloc, or was freed");
    if (buffer)
        free_buffer(*buffer);
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *all)
{
    *free = *all = (size_t)(host_free_bytes() / 2); // the host needs the rest
    return cudaSuccess;
}
