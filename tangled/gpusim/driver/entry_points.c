// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's own names
extern const struct entry_point __start_gpusim_entries[],
    __stop_gpusim_entries[];

void refuse(const char *what)
{
    stop(NOT_SIMULATED, "%s: %s is not simulated", trace_name(kept_trace()),
         what);
}

EXPORTED void gpusim_lacks(const char *name)
{
    CALL;
    refuse(name);
}

#if CUDA_VERSION >= 12000
DRIVER(cuGetProcAddress, const char *name, void **function, UNUSED int version,
       UNUSED cuuint64_t flags, CUdriverProcAddressQueryResult *result)
{
    if (result)
        *result = CU_GET_PROC_ADDRESS_SUCCESS;
#else
DRIVER(cuGetProcAddress, const char *name, void **function, UNUSED int version,
       UNUSED cuuint64_t flags)
{
#endif
    for (const struct entry_point *e = __start_gpusim_entries;
         e < __stop_gpusim_entries; e++)
        if (same(e->name, name))
            return *function = (void *)e->function, CUDA_SUCCESS;
    refuse(text("the driver's %s", name));
}
