// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

#if CUDA_VERSION >= 12000
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
// clang-format off
#define IS(...) { CALL; return __VA_ARGS__; }
#define OPTIONS CUjit_option *a, void **b, unsigned c, CUlibraryOption *d, \
                void **e, unsigned f
DRIVER(cuLibraryLoadData, CUlibrary *made, const void *data, OPTIONS)
    IS(cuModuleLoadData((CUmodule *)made, data))
DRIVER(cuLibraryLoadFromFile, CUlibrary *made, const char *path, OPTIONS)
    IS(cuModuleLoad((CUmodule *)made, path))
DRIVER(cuLibraryUnload, CUlibrary l) IS(CUDA_SUCCESS)
DRIVER(cuLibraryGetModule, CUmodule *m, CUlibrary l) IS(*m = (CUmodule)l, 0)
DRIVER(cuLibraryGetKernel, CUkernel *k, CUlibrary l, const char *name)
    IS(cuModuleGetFunction((CUfunction *)k, (CUmodule)l, name))
DRIVER(cuLibraryGetGlobal, CUdeviceptr *p, size_t *bytes, CUlibrary l,
       const char *name) IS(cuModuleGetGlobal(p, bytes, (CUmodule)l, name))
DRIVER(cuKernelGetFunction, CUfunction *f, CUkernel k) IS(*f = (CUfunction)k, 0)
DRIVER(cuKernelGetAttribute, int *answer, CUfunction_attribute which,
       CUkernel k, CUdevice gpu)
    IS(cuFuncGetAttribute(answer, which, (CUfunction)k))
DRIVER(cuKernelSetAttribute, CUfunction_attribute which, int value, CUkernel k,
       CUdevice gpu) IS(cuFuncSetAttribute((CUfunction)k, which, value))
// clang-format on
// NOLINTEND(misc-unused-parameters)
#endif
