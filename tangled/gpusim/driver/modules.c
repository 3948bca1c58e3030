// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include <elf.h>
#include <fatbinary_section.h>

#define FAT_MAGIC 0xba55ed50U

struct part {
    uint16_t kind, version; // kind 1 is PTX, and 2 machine code
    uint32_t header_bytes;
    uint64_t bytes;
    uint32_t compressed_bytes, options_at, ptx_version, capability;
};

static _Noreturn void refuse_machine_code(void)
{
    if (driver.find_line)
        stop(NOT_SIMULATED,
             "%s: a module is loaded as machine code, which is not "
             "simulated\ncompile it to PTX",
             trace_name(kept_trace()));
    stop(NOT_SIMULATED,
         "gpusim: an object file holds no PTX that can be read, and machine "
         "code is not "
         "simulated\ncompile every .cu file with gpusim (make clean first)");
}

static void read_needs(const char *file, void **needs)
{
    enum { SIZED = 4, FRAME_SIZE = 0x11, REGISTER_COUNT = 0x2f };
    const Elf64_Ehdr *top = (const Elf64_Ehdr *)file;
    if (!begins(file, ELFMAG) ||
        top->e_type != ET_EXEC) // it is still to be linked
        return;
    const Elf64_Shdr *all = (const Elf64_Shdr *)(file + top->e_shoff), *s = all;
    while (
        s < all + top->e_shnum &&
        !same(file + all[top->e_shstrndx].sh_offset + s->sh_name, ".nv.info"))
        s++;
    for (size_t at = 0; s < all + top->e_shnum && at < s->sh_size;) {
        const struct {
            uint8_t format, kind;
            uint16_t bytes;
            uint32_t symbol, value;
        } *r = (const void *)(file + s->sh_offset + at);
        at += 4 + (r->format == SIZED ? r->bytes : 0);
        if (r->format != SIZED ||
            (r->kind != FRAME_SIZE && r->kind != REGISTER_COUNT))
            continue;
        const Elf64_Shdr *table = &all[s->sh_link];
        const Elf64_Sym *symbol =
            (const Elf64_Sym *)(file + table->sh_offset) + r->symbol;
        struct needs **n = (struct needs **)entry(
            needs, file + all[table->sh_link].sh_offset + symbol->st_name);
        *n = *n ? *n : zeroed(1, sizeof **n);
        *(r->kind == FRAME_SIZE ? &(*n)->frame : &(*n)->registers) = r->value;
    }
}

static struct module *read_fat_binary(const char *fat, const char **options,
                                      void **needs)
{
    const struct {
        uint32_t magic;
        uint16_t version, header_bytes;
        uint64_t bytes;
    } *top = (void *)fat;
    const struct part *best = NULL, *any = NULL, *p;
    const char *at = fat + top->header_bytes, *end = at + top->bytes;
    for (; at < end; at += p->header_bytes + p->bytes) {
        p = (const struct part *)at;
        if (p->kind == 2 && !p->compressed_bytes &&
            (int)p->capability == driver.device->settings.card.capability)
            read_needs(at + p->header_bytes, needs);
        any = p->kind == 1 && !p->compressed_bytes ? p : any;
        if (p == any &&
            (int)p->capability <= driver.device->settings.card.capability &&
            (!best || p->capability > best->capability))
            best = p;
    }
    if (!any && top->bytes)
        refuse_machine_code();
    if (!best)
        return NULL;
    const uint32_t *given =
        (const uint32_t *)((const char *)best + best->options_at);
    if (best->options_at)
        *options = text("%.*s", (int)given[1], (const char *)best + given[0]);
    return read_module("(compiled PTX)",
                       text("%.*s", (int)best->bytes,
                            (const char *)best + best->header_bytes));
}

static struct loaded {
    const void *data;
    struct image *image;
} * loaded;
static size_t loaded_count;

DRIVER(cuModuleLoadData, CUmodule *module, const void *data)
{
    CALL;
    const __fatBinC_Wrapper_t *w = data;
    const char *options = "";
    void *needs = NULL;
    const struct image *twin = NULL;
    struct module **all = NULL, *m;
    size_t count = 0;
    int gpu = 0;
    REQUIRE(data && strnlen(data, 4) == 4);
    if (!begins(caller(), "cuLibrary")) // a library belongs to no context
        TRY(cuCtxGetDevice(&gpu));
    bool wrapped = w->magic == FATBINC_MAGIC,
         fat = wrapped || (uint32_t)w->magic == FAT_MAGIC;
    const void *alone[] = {wrapped ? w->data : data, NULL};
    if (begins(data, "\177ELF")) {
        read_needs(data, &needs);
        if (!(data = ptx_offered_for(data)))
            refuse_machine_code();
    }
    for (const void **each = wrapped && w->version == FATBINC_LINK_VERSION
                                 ? w->filename_or_fatbins
                                 : alone;
         *each; each++)
        if ((m = fat ? read_fat_binary(*each, &options, &needs)
                     : read_module("(loaded PTX)", text("%s", (char *)data))))
            APPEND(all, count) = m;
    for (size_t i = 0; wrapped && i < loaded_count; i++)
        twin = loaded[i].data == data ? loaded[i].image : twin;
    struct image *image =
        load_image(driver.device, gpu, all, count, options, twin);
    image->needs = needs;
    if (wrapped && !twin)
        APPEND(loaded, loaded_count) = (struct loaded){data, image};
    free(all), *module = (CUmodule)image;
    return count ? CUDA_SUCCESS : CUDA_ERROR_NO_BINARY_FOR_GPU;
}

DRIVER(cuModuleLoadDataEx, CUmodule *module, const void *data,
       UNUSED unsigned count, UNUSED CUjit_option *options,
       UNUSED void **values)
{
    return cuModuleLoadData(module, data);
}

DRIVER(cuModuleLoadFatBinary, CUmodule *module, const void *data)
{
    return cuModuleLoadData(module, data);
}

DRIVER(cuModuleLoad, CUmodule *module, const char *path)
{
    char *data = read_whole(path, &(size_t){0});
    return data ? cuModuleLoadData(module, data) : CUDA_ERROR_FILE_NOT_FOUND;
}

DRIVER(cuModuleUnload, CUmodule module)
{
    CALL;
    REQUIRE(module);
    return wait_for_gpu(((struct image *)module)->gpu);
}

DRIVER(cuModuleGetFunction, CUfunction *function, CUmodule module,
       const char *name)
{
    CALL;
    REQUIRE(module && name);
    *function = (CUfunction)kernel_named((struct image *)module, name);
    return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

DRIVER(cuModuleGetGlobal, CUdeviceptr *pointer, size_t *bytes, CUmodule module,
       const char *name)
{
    CALL;
    REQUIRE(module && name);
    const struct buffer *b = variable_named((struct image *)module, name);
    if (b && pointer)
        *pointer = b->base;
    if (b && bytes)
        *bytes = b->bytes;
    return b ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
