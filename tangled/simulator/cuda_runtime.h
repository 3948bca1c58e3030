// Tangled from chapters/92-simulator.nw; edit that file.
// The simulator's stand-in for CUDA's header.
#pragma once
#include "simulator/api.h"
#include "simulator/device.h"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __align__(n) __attribute__((aligned(n)))

#define SIM_SHARED(holder, name)                                             \
    static char name##_site;                                                 \
    auto &name = *(decltype(holder::name) *)sim::shared(&name##_site, #name, \
                                                        sizeof(holder::name))
#define SIM_DYNAMIC(holder, name) \
    auto *name = (decltype(&holder::name[0]))sim::dynamic_shared()

namespace sim
{
template <typename... P>
auto launch(void (*kernel)(P...), dim3 grid, dim3 block, size_t shared = 0,
            cudaStream_t = nullptr)
{
    Shape shape = {(Address)kernel, CALLER, grid, block, shared};
    return [=](P... arguments) {
        auto call = [=] { kernel(arguments...); };
        auto body = [](void *original) {
            auto mine = *(decltype(call) *)original;
            start_watching();
            mine();
        };
        run(shape, body, &call);
    };
}
} // namespace sim
