// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

static size_t constant_bytes(const struct module *m)
{
    size_t bytes = 0;
    for (int i = 0; i < m->variable_count; i++)
        bytes +=
            m->variables[i]->space == CONSTANT ? m->variables[i]->bytes : 0;
    return bytes;
}

DRIVER(cuFuncGetAttribute, int *answer, CUfunction_attribute which,
       CUfunction function)
{
    CALL;
    struct kernel *k = (struct kernel *)function;
    REQUIRE(k);
    // clang-format off
#define IS(name, value) \
    case CU_FUNC_ATTRIBUTE_##name: return *answer = (int)(value), CUDA_SUCCESS;
    switch (which) {
    IS(MAX_THREADS_PER_BLOCK, most_threads(k))
    IS(SHARED_SIZE_BYTES, k->program->static_shared)
    IS(LOCAL_SIZE_BYTES, stack_frame(k, k->function))
    IS(NUM_REGS, registers_of(k))
    IS(PTX_VERSION, k->function->module->target)
    IS(BINARY_VERSION, driver.device->settings.card.capability)
    IS(MAX_DYNAMIC_SHARED_SIZE_BYTES, most_dynamic(k))
    IS(PREFERRED_SHARED_MEMORY_CARVEOUT, -1) IS(CACHE_MODE_CA, 0)
    IS(CONST_SIZE_BYTES, constant_bytes(k->function->module))
    IS(REQUIRED_CLUSTER_WIDTH, k->function->cluster[0])
    IS(REQUIRED_CLUSTER_HEIGHT, k->function->cluster[1])
    IS(REQUIRED_CLUSTER_DEPTH, k->function->cluster[2])
    IS(NON_PORTABLE_CLUSTER_SIZE_ALLOWED, k->large_clusters)
    default: refuse(text("attribute %d of a kernel", which));
    }
    // clang-format on
}

DRIVER(cuFuncSetAttribute, CUfunction function, CUfunction_attribute which,
       int value)
{
    CALL;
    struct kernel *k = (struct kernel *)function;
    const struct settings *s = &driver.device->settings;
    REQUIRE(k && which < CU_FUNC_ATTRIBUTE_MAX); // one of a later driver's
    if (which == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)
        k->large_clusters = value;
    if (which >= CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH &&
        which <= CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)
        k->function->cluster[which - CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH] =
            value;
    if (which != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        return CUDA_SUCCESS;
    if (value >= 0 &&
        value + k->program->static_shared <= most_shared(&s->card))
        return k->most_dynamic = value + 1, CUDA_SUCCESS;
    if (s->embedded) // the book's harness skips the rung
        return CUDA_ERROR_INVALID_VALUE;
    return misuse(CUDA_ERROR_INVALID_VALUE, kept_trace(),
                  "kernel %s: a launch cannot have %d bytes of dynamic shared "
                  "memory beside its "
                  "%zu; the most on the %s is %zu in all\nuse smaller tiles",
                  k->program->name, value, k->program->static_shared,
                  s->card.product, most_shared(&s->card));
}

DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks,
       CUfunction function, int threads, size_t shared)
{
    CALL;
    REQUIRE(function);
    *blocks = blocks_at_once((struct kernel *)function, threads, shared);
    return CUDA_SUCCESS;
}

DRIVER(cuOccupancyMaxPotentialBlockSize, int *blocks, int *best,
       CUfunction function, CUoccupancyB2DSize shared_for, size_t shared,
       int limit)
{
    CALL;
    struct kernel *k = (struct kernel *)function;
    REQUIRE(k);
    int most = 0;
    for (int threads = MIN(limit ? limit : 1024, most_threads(k)); threads > 0;
         threads = (threads - 1) / 32 * 32) {
        int fit = blocks_at_once(k, threads,
                                 shared_for ? shared_for(threads) : shared);
        if (fit * threads > most)
            most = fit * threads, *best = threads,
            *blocks = fit * driver.device->settings.card.multiprocessors;
    }
    REQUIRE(most);
    return CUDA_SUCCESS;
}

DRIVER(cuOccupancyMaxActiveClusters, int *clusters, CUfunction function,
       const CUlaunchConfig *config)
{
    CALL;
    struct command c;
    REQUIRE(function && config);
    read_config(&c, config, (struct kernel *)function);
    REQUIRE(volume(c.shape.cluster));
    int blocks = blocks_at_once(c.kernel, (int)volume(c.shape.block),
                                c.shape.dynamic_shared);
    *clusters = driver.device->settings.card.multiprocessors * blocks /
                (int)volume(c.shape.cluster);
    return CUDA_SUCCESS;
}

DRIVER(cuOccupancyMaxPotentialClusterSize, int *size, CUfunction function,
       UNUSED const CUlaunchConfig *config)
{
    REQUIRE(function);
    *size = driver.device->settings.card.capability < 90  ? 0
            : ((struct kernel *)function)->large_clusters ? 16
                                                          : 8;
    return CUDA_SUCCESS;
}
