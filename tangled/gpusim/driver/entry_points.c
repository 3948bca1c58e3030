// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include <dlfcn.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's own names
extern const struct entry_point __start_gpusim_entries[],
    __stop_gpusim_entries[];

void refuse(const char *what)
{
    stop(NOT_SIMULATED, "%s: %s is not simulated", trace_name(kept_trace()),
         what);
}

EXPORTED int gpusim_lacks(const char *name)
{
    CALL;
    char *why = text("%s: %s is not simulated", trace_name(kept_trace()), name);
    return hold_finding(
        copy_of(&(struct finding){NOT_SIMULATED, why}, sizeof(struct finding)));
}

static bool is_in(const void *code, const char *library)
{
    Dl_info from = {0};
    return dladdr(code, &from) && begins(basename(from.dli_fname), library);
}

DRIVER(cuDriverGetVersion, int *version)
{
    bool is_runtime = is_in(__builtin_return_address(0), "libcudart.");
    *version = is_runtime && driver.find_line ? 0 : CUDA_VERSION;
    return CUDA_SUCCESS;
}

DRIVER(cuGetExportTable, UNUSED const void **table, UNUSED const CUuuid *which)
{
    if (is_in(__builtin_return_address(0), "libnv"))
        return CUDA_ERROR_NOT_SUPPORTED;
    if (is_in(__builtin_return_address(0), "libcudart.") && driver.find_line)
        return CUDA_ERROR_NO_DEVICE;
    CALL;
    stop(NOT_SIMULATED,
         driver.find_line
             ? "gpusim: the script uses NVIDIA's own runtime, which is not "
               "simulated\nCuPy, PyTorch's CUDA kernels and "
               "cuda.bindings.runtime need it"
             : "gpusim: this program is linked to NVIDIA's own runtime, which "
               "is "
               "not simulated\nbuild it again with gpusim in place of nvcc");
}

static void *find_entry(const char *name)
{
    for (const struct entry_point *e = __start_gpusim_entries;
         e < __stop_gpusim_entries; e++)
        if (same(e->name, name))
            return (void *)e->function;
    return lacking(name);
}

#if CUDA_VERSION >= 12000
DRIVER(cuGetProcAddress, const char *name, void **function, UNUSED int version,
       UNUSED cuuint64_t flags, CUdriverProcAddressQueryResult *result)
{
    *function = find_entry(name);
    if (result)
        *result = *function ? CU_GET_PROC_ADDRESS_SUCCESS
                            : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}
#else
DRIVER(cuGetProcAddress, const char *name, void **function, UNUSED int version,
       UNUSED cuuint64_t flags)
{
    return (*function = find_entry(name)) ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
#endif
