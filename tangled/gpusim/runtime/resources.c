// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static char *assemble(const struct kernel *k, const char *source,
                      const char *object)
{
    const char *nvcc = nvcc_path(), *slash = strrchr(nvcc, '/'),
               **command = NULL;
    size_t count = 0;
    APPEND(command, count) =
        text("%.*sptxas", slash ? (int)(slash + 1 - nvcc) : 0, nvcc);
    bool hopper = k->function->module->target == 90 && CUDART_VERSION >= 12000;
    const char *words[] = {
        "-v",    source,
        "-o",    object,
        "-arch", text("sm_%d%s", settings.card.capability, hopper ? "a" : "")};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        APPEND(command, count) = words[i];
    for (char *rest = text("%s", ptxas_options(k)), *word;
         (word = strsep(&rest, " "));)
        if (*word && !same(word, "--generate-line-info"))
            APPEND(command, count) = word;
    if (!strstr(ptxas_options(k), "--compile-only"))
        APPEND(command, count) = "-e", APPEND(command, count) = k->name;
    APPEND(command, count) = NULL;
    char *said;
    int status = run_tool(command, &said);
    free(command);
    return status < 0 ? text("it cannot be run; run make setup") : said;
}

int registers_of(struct kernel *k)
{
    if (k->registers)
        return k->registers;
    int file =
        memfd_create("kernel.ptx", 0); // which has no name to leave behind
    dprintf(file, "%s", k->function->module->source);
    char *said = assemble(k, text("/proc/self/fd/%d", file), "/dev/null");
    close(file);
    const char *entry = strstr(said, text("entry function '%s'", k->name));
    const char *used = entry ? strstr(entry, "Used ") : NULL;
    if (!used)
        stop(BAD_USAGE,
             "gpusim: ptxas cannot assemble kernel %s for the %s:\n%s",
             k->program->name, settings.card.product, said);
    return k->registers = MAX((int)strtol(used + 5, NULL, 10), 1);
}

static int warps_that_fit(struct kernel *k)
{
    return 4 * (16384 / (32 * ROUND_UP(registers_of(k), 8)));
}

int most_threads(struct kernel *k)
{
    unsigned promised = k->function->most_threads;
    return promised ? (int)MIN(promised, 1024)
                    : MIN(32 * warps_that_fit(k), 1024);
}

size_t most_shared(void)
{
    return 1024UL * settings.card.shared_kib - settings.card.reserved_shared;
}

size_t most_dynamic(const struct kernel *k)
{
    size_t usual = 48UL << 10, fixed = k->program->static_shared;
    return k->most_dynamic ? k->most_dynamic - 1UL : usual - MIN(fixed, usual);
}

int blocks_at_once(struct kernel *k, int threads, size_t dynamic_shared)
{
    const struct card *c = &settings.card;
    int warps = (threads + 31) / 32;
    size_t shared = ROUND_UP(
        k->program->static_shared + dynamic_shared + c->reserved_shared, 128);
    if (threads < 1 || threads > most_threads(k) ||
        dynamic_shared > most_dynamic(k))
        return 0;
    int blocks =
        MIN(c->blocks, MIN(c->threads / 32, warps_that_fit(k)) / warps);
    return shared ? MIN(blocks, (int)(1024UL * c->shared_kib / shared))
                  : blocks;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *a,
                                  const void *stub)
{
    CALL;
    struct kernel *k;
    cudaError_t error = find_kernel(stub, &k);
    if (!error)
        *a = (struct cudaFuncAttributes){
            .sharedSizeBytes = k->program->static_shared,
            .localSizeBytes = k->program->routines->frame_bytes,
            .numRegs = registers_of(k),
            .maxThreadsPerBlock = most_threads(k),
            .ptxVersion = k->function->module->target,
            .binaryVersion = settings.card.capability,
            .preferredShmemCarveout = -1,
            .maxDynamicSharedSizeBytes = (int)most_dynamic(k)};
    return fail(error);
}

cudaError_t cudaFuncSetAttribute(const void *stub, enum cudaFuncAttribute which,
                                 int value)
{
    CALL;
    struct kernel *k;
    cudaError_t error = find_kernel(stub, &k);
    if (error || which != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return fail(error);
    bool fits =
        value >= 0 && value + k->program->static_shared <= most_shared();
    if (!fits && one_line) // the book's harness skips the rung
        return fail(cudaErrorInvalidValue);
    if (!fits)
        return misuse(
            cudaErrorInvalidValue, kept_trace(),
            "kernel %s: a launch cannot have %d bytes of dynamic shared memory "
            "beside "
            "its %zu; the most on the %s is %zu in all\nuse smaller tiles",
            k->program->name, value, k->program->static_shared,
            settings.card.product, most_shared());
    k->most_dynamic = value + 1;
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, const void *stub, int threads, size_t shared,
    UNUSED unsigned flags)
{
    CALL;
    struct kernel *k;
    cudaError_t error = find_kernel(stub, &k);
    *blocks = error ? 0 : blocks_at_once(k, threads, shared);
    return fail(error);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                          const void *stub,
                                                          int threads,
                                                          size_t shared)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks, stub, threads, shared, 0);
}
