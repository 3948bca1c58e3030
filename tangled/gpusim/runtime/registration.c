// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/base/settings.h"
#include "gpusim/runtime/runtime.h"

struct binary {
    const void *wrapper;
    CUmodule modules[MOST_GPUS];
    int results[MOST_GPUS]; // of loading them
};

static struct symbol {
    const void *shadow; // the host's function or variable of the same name
    void **managed;     // or where the host keeps its address
    const char *name;
    struct binary *binary;
    CUfunction functions[MOST_GPUS];
} * symbols;
static size_t symbol_count;

// NOLINTBEGIN(bugprone-reserved-identifier): nvcc's code calls these
EXPORTED void **__cudaRegisterFatBinary(void *wrapper)
{
    return copy_of(&(struct binary){wrapper}, sizeof(struct binary));
}

EXPORTED void __cudaRegisterFatBinaryEnd(UNUSED void **binary) {}
EXPORTED void __cudaUnregisterFatBinary(UNUSED void **binary) {}

// Each of these is passed further arguments, which we do not need.
EXPORTED void __cudaRegisterFunction(void **binary, const char *stub,
                                     const char *name)
{
    APPEND(symbols, symbol_count) =
        (struct symbol){stub, NULL, name, (struct binary *)binary};
}

EXPORTED void __cudaRegisterVar(void **binary, char *shadow,
                                UNUSED char *unused, const char *name)
{
    APPEND(symbols, symbol_count) =
        (struct symbol){shadow, NULL, name, (struct binary *)binary};
}

EXPORTED void __cudaRegisterManagedVar(void **binary, void **address,
                                       UNUSED char *unused, const char *name)
{
    APPEND(symbols, symbol_count) =
        (struct symbol){NULL, address, name, (struct binary *)binary};
}

static int load(struct binary *b, int gpu)
{
    if (b->modules[gpu])
        return b->results[gpu];
    b->results[gpu] = cuModuleLoadFatBinary(&b->modules[gpu], b->wrapper);
    for (struct symbol *s = symbols; s < symbols + symbol_count; s++)
        if (s->binary == b && s->managed &&
            cuModuleGetGlobal((CUdeviceptr *)s->managed, NULL, b->modules[gpu],
                              s->name) == CUDA_SUCCESS)
            s->shadow = *s->managed;
    return b->results[gpu];
}

EXPORTED char __cudaInitModule(void **binary)
{
    CALL;
    return (char)(load((struct binary *)binary, gpu_in_use()) == CUDA_SUCCESS);
}
// NOLINTEND(bugprone-reserved-identifier)

void forget_modules(int gpu)
{
    for (struct symbol *s = symbols; s < symbols + symbol_count; s++)
        s->binary->modules[gpu] = NULL, s->functions[gpu] = NULL;
}

static struct symbol *symbol_at(const void *shadow)
{
    for (size_t i = symbol_count; shadow && i-- > 0;)
        if (symbols[i].shadow == shadow)
            return &symbols[i];
    return NULL;
}

int find_function_for(const void *stub, CUfunction *function)
{
    struct symbol *s = symbol_at(stub);
    int gpu = gpu_in_use(),
        error = s ? load(s->binary, gpu) : cudaErrorInvalidDeviceFunction;
    if (!error && !s->functions[gpu] &&
        cuModuleGetFunction(&s->functions[gpu], s->binary->modules[gpu],
                            s->name))
        error = cudaErrorInvalidDeviceFunction;
    *function = error ? NULL : s->functions[gpu];
    return error;
}

const void *stub_of(CUfunction function)
{
    for (const struct symbol *s = symbols; s < symbols + symbol_count; s++)
        for (int gpu = 0; gpu < MOST_GPUS; gpu++)
            if (s->functions[gpu] == function)
                return s->shadow;
    return NULL;
}

int find_symbol(const void *shadow, CUdeviceptr *address, size_t *bytes)
{
    const struct symbol *s = symbol_at(shadow);
    int gpu = gpu_in_use();
    if (s && !load(s->binary, gpu) &&
        !cuModuleGetGlobal(address, bytes, s->binary->modules[gpu], s->name))
        return cudaSuccess;
    return misuse(
        cudaErrorInvalidSymbol, NULL,
        "a host pointer is given where a __device__ or __constant__ variable "
        "was "
        "expected\nname the variable itself, with no & and no quotes");
}
