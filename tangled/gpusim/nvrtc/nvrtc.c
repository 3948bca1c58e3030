// Tangled from the chapter sim-python; edit that.
#include "gpusim/driver/calls.h"
#include <dlfcn.h>
#include <link.h>

void gpusim_offer(const void *code, const char *ptx);

static int is_nvrtc(struct dl_phdr_info *file, UNUSED size_t bytes, void *path)
{
    *(const char **)path = file->dlpi_name;
    return begins(basename(file->dlpi_name), "libnvrtc.");
}

static void *real(const char *name)
{
    const char *path;
    if (!dl_iterate_phdr(is_nvrtc, (void *)&path))
        refuse("a library that compiles with its own copy of NVRTC");
    return dlsym(dlopen(path, RTLD_LAZY | RTLD_NOLOAD), name);
}

EXPORTED __attribute__((weak)) int
nvrtcCompileProgram(void *program, int count, const char *const *options)
{
    const char **more = zeroed(count + 1, sizeof *more);
    bool has_lines = false;
    for (int i = 0; i < count; i++)
        more[i] = options[i],
        has_lines |=
            position(more[i], strlen(more[i]),
                     "-lineinfo --generate-line-info -G --device-debug") >= 0;
    more[count] = "-lineinfo";
    int status = ((__typeof__(nvrtcCompileProgram) *)real(__func__))(
        program, count + !has_lines, more);
    free(more);
    return status;
}

EXPORTED __attribute__((weak)) int nvrtcGetCUBIN(void *program, char *code)
{
    int (*size_of)(void *, size_t *) =
        (int (*)(void *, size_t *))real("nvrtcGetPTXSize");
    __typeof__(nvrtcGetCUBIN) *get = (__typeof__(get))real(__func__),
                              *get_ptx = (__typeof__(get))real("nvrtcGetPTX");
    size_t bytes = 0;
    int status = get(program, code);
    char *ptx =
        status || size_of(program, &bytes) ? NULL : zeroed(bytes + 1, 1);
    if (ptx && get_ptx(program, ptx) == 0 && begins(code, "\177ELF"))
        gpusim_offer(code, ptx);
    free(ptx);
    return status;
}
