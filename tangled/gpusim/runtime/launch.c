// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

static _Thread_local struct pushed {
    cudaLaunchConfig_t config;
    struct trace trace;
} stack[8], *popped;
static _Thread_local size_t depth;

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc's code calls these
EXPORTED unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block,
                                              size_t shared,
                                              cudaStream_t stream)
{
    struct pushed *p = &stack[depth++ % COUNT_OF(stack)];
    p->config = (cudaLaunchConfig_t){grid, block, shared, stream};
    take_trace(&p->trace);
    return 0;
}

EXPORTED cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block,
                                                size_t *shared,
                                                cudaStream_t *stream)
{
    if (!depth)
        return told(cudaErrorInvalidConfiguration);
    popped = &stack[--depth % COUNT_OF(stack)];
    *grid = popped->config.gridDim, *block = popped->config.blockDim;
    *shared = popped->config.dynamicSmemBytes, *stream = popped->config.stream;
    return cudaSuccess;
}

// Since CUDA 13 a stub first asks for a handle to its kernel. Its own address
// will do.
EXPORTED cudaError_t __cudaGetKernel(const void **handle, const void *stub)
{
    *handle = stub;
    return cudaSuccess;
}

// The two interfaces lay out a launch's attributes alike.
static CUlaunchConfig for_driver(const cudaLaunchConfig_t *c)
{
    return (CUlaunchConfig){c->gridDim.x,
                            c->gridDim.y,
                            c->gridDim.z,
                            c->blockDim.x,
                            c->blockDim.y,
                            c->blockDim.z,
                            MIN(c->dynamicSmemBytes, UINT32_MAX),
                            c->stream,
                            (CUlaunchAttribute *)c->attrs,
                            c->numAttrs};
}

static int launch(const cudaLaunchConfig_t *c, const void *stub,
                  void **arguments)
{
    const struct trace *origin = popped ? &popped->trace : NULL;
    CUlaunchConfig config = for_driver(c);
    CUfunction function;
    int error = find_function_for(stub, &function);
    set_origin(origin), popped = NULL;
    return error ? misuse(error, origin,
                          "the launch is refused: the program has no such "
                          "kernel for "
                          "this card\ncompile and run with the same --card")
                 : cuLaunchKernelEx(&config, function, arguments, NULL);
}

// clang-format off
#define SHAPED (const void *stub, dim3 grid, dim3 block, void **arguments, \
                size_t shared, cudaStream_t stream)
#define LAUNCH(...) launch(&(cudaLaunchConfig_t){grid, block, shared, stream, \
                                                 __VA_ARGS__}, stub, arguments)
IN_STREAM(cudaLaunchKernel, SHAPED, LAUNCH(NULL))
IN_STREAM(__cudaLaunchKernel, SHAPED, LAUNCH(NULL))
IN_STREAM(cudaLaunchCooperativeKernel, SHAPED,
          LAUNCH(&(cudaLaunchAttribute){cudaLaunchAttributeCooperative,
                                        .val.cooperative = 1}, 1))
IN_STREAM(cudaLaunchKernelExC,
          (const cudaLaunchConfig_t *c, const void *stub, void **arguments),
          launch(c, stub, arguments))
// NOLINTEND(bugprone-reserved-identifier)

static int describe_function(struct cudaFuncAttributes *a, CUfunction f)
{
    int value;
    memset(a, 0, sizeof *a);
#define IS(field, name) \
    cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_##name, f), a->field = value;
    IS(sharedSizeBytes, SHARED_SIZE_BYTES) IS(constSizeBytes, CONST_SIZE_BYTES)
    IS(localSizeBytes, LOCAL_SIZE_BYTES) IS(numRegs, NUM_REGS)
    IS(maxThreadsPerBlock, MAX_THREADS_PER_BLOCK) IS(ptxVersion, PTX_VERSION)
    IS(binaryVersion, BINARY_VERSION)
    IS(maxDynamicSharedSizeBytes, MAX_DYNAMIC_SHARED_SIZE_BYTES)
    IS(preferredShmemCarveout, PREFERRED_SHARED_MEMORY_CARVEOUT)
    return cudaSuccess;
}

#define OF_KERNEL(...) \
    ({ CUfunction f; THEN(find_function_for(stub, &f), __VA_ARGS__); })
#define OF_LAUNCH(call) \
    ({ CUlaunchConfig config = for_driver(c); OF_KERNEL(call(n, f, &config)); })
API(cudaFuncGetAttributes, (struct cudaFuncAttributes *a, const void *stub),
    OF_KERNEL(describe_function(a, f)))
API(cudaFuncSetAttribute,
    (const void *stub, enum cudaFuncAttribute which, int value),
    OF_KERNEL(cuFuncSetAttribute(f, (CUfunction_attribute)which, value)))
API(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
    (int *n, const void *stub, int threads, size_t shared),
    OF_KERNEL(cuOccupancyMaxActiveBlocksPerMultiprocessor(n, f, threads,
                                                          shared)))
API(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
    (int *n, const void *stub, int threads, size_t shared, UNUSED unsigned how),
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(n, stub, threads, shared))
API(cudaOccupancyMaxActiveClusters,
    (int *n, const void *stub, const cudaLaunchConfig_t *c),
    OF_LAUNCH(cuOccupancyMaxActiveClusters))
API(cudaOccupancyMaxPotentialClusterSize,
    (int *n, const void *stub, const cudaLaunchConfig_t *c),
    OF_LAUNCH(cuOccupancyMaxPotentialClusterSize))
// clang-format on
