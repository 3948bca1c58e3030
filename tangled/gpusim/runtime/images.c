// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"
#include <fatbinary_section.h>

struct image {
    const __fatBinC_Wrapper_t *wrapper;
    struct module *module; // a ring of them, if files were linked
    const char *options;   // for ptxas
    bool tried;
};

static struct symbol {
    const void *shadow; // the host's variable of the same name
    void **managed;     // or where the host keeps its address
    const char *name;
    struct image *image;
} * symbols;
static size_t symbol_count;
struct kernel *kernels;

EXPORTED void **__cudaRegisterFatBinary(void *wrapper)
{
    struct image *image = zeroed(1, sizeof *image);
    image->wrapper = wrapper;
    return (void **)image;
}

EXPORTED void __cudaRegisterFatBinaryEnd(UNUSED void **image) {}
EXPORTED void __cudaUnregisterFatBinary(UNUSED void **image) {}

// Each of these is passed further arguments, which we do not need.
EXPORTED void __cudaRegisterFunction(void **image, const char *stub,
                                     const char *name)
{
    struct kernel *k = zeroed(1, sizeof *k);
    *k = (struct kernel){stub, name, (struct image *)image, .next = kernels};
    kernels = k;
}

EXPORTED void __cudaRegisterVar(void **image, char *shadow, UNUSED char *unused,
                                const char *name)
{
    APPEND(symbols, symbol_count) =
        (struct symbol){shadow, NULL, name, (struct image *)image};
}

EXPORTED void __cudaRegisterManagedVar(void **image, void **address,
                                       UNUSED char *unused, const char *name)
{
    APPEND(symbols, symbol_count) =
        (struct symbol){NULL, address, name, (struct image *)image};
}

struct part {
    uint16_t kind, version; // kind 1 is PTX
    uint32_t header_bytes;
    uint64_t bytes;
    uint32_t compressed_bytes, options_at, ptx_version, capability;
};

static struct module *read_fat_binary(struct image *image, const char *fat)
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
        any = p->kind == 1 && !p->compressed_bytes ? p : any;
        if (p == any && (int)p->capability <= settings.card.capability &&
            (!best || p->capability > best->capability))
            best = p;
    }
    if (!any && top->bytes)
        stop(
            NOT_SIMULATED,
            "gpusim: an object file holds no PTX that can be read, and machine "
            "code is not simulated\ncompile every .cu file with gpusim (make "
            "clean first)");
    if (!best)
        return NULL;
    const uint32_t *options =
        (const uint32_t *)((const char *)best + best->options_at);
    if (best->options_at)
        image->options =
            text("%.*s", (int)options[1], (const char *)best + options[0]);
    return read_module("(compiled PTX)",
                       text("%.*s", (int)best->bytes,
                            (const char *)best + best->header_bytes));
}

static void place_variables(const struct module *m)
{
    for (int i = 0; i < m->variable_count; i++) {
        struct variable *v = m->variables[i];
        if (v->external || (v->space != GLOBAL && v->space != CONSTANT))
            continue;
        struct buffer *b =
            new_buffer(v->managed ? MANAGED : SYMBOL, v->bytes, NULL);
        b->name = v->name, v->address = b->base;
        if (v->initial)
            memcpy(b->data, v->initial, v->initial_bytes);
        if (v->managed)
            watch_pages(b);
    }
}

static void relocate(const struct module *m, const struct variable *v)
{
    for (const struct relocation *r = v->relocations;
         r < v->relocations + v->relocation_count; r++) {
        const struct variable *to = find_variable(m, r->name);
        uint64_t address =
            to ? to->address : (uintptr_t)find_function(m, r->name);
        address = (address + r->addend) >> r->shift;
        memcpy(buffer_near(v->address)->data + r->at, &address, r->bytes);
    }
}

static struct variable *variable_of(const struct symbol *s)
{
    struct module *first = s->image->module, *m = first;
    struct variable *v = NULL;
    while (m && !(v = find_variable(m, s->name)) &&
           (m = m->next_linked) != first)
        continue;
    return v;
}

static void load(struct image *image)
{
    const __fatBinC_Wrapper_t *w = image->wrapper;
    const void *alone[] = {w->data, NULL},
               **fats = w->version == FATBINC_LINK_VERSION
                            ? w->filename_or_fatbins
                            : alone;
    struct module **all = NULL, *m;
    size_t count = 0;
    if (image->tried)
        return;
    for (image->tried = true; *fats; fats++)
        if ((m = read_fat_binary(image, *fats)))
            place_variables(APPEND(all, count) = image->module = m);
    for (size_t i = 0; i < count; i++)
        all[i]->next_linked = all[(i + 1) % count];
    for (size_t i = 0; i < count; i++)
        for (int v = 0; v < all[i]->variable_count; v++)
            if (all[i]->variables[v]->address)
                relocate(all[i], all[i]->variables[v]);
    for (struct symbol *s = symbols; s < symbols + symbol_count; s++)
        if (s->image == image && s->managed && variable_of(s))
            s->shadow = *s->managed = as_pointer(variable_of(s)->address);
    free(all);
}

EXPORTED char __cudaInitModule(void **image)
{
    CALL;
    load((struct image *)image);
    return 1;
}

struct buffer *find_symbol(const void *shadow)
{
    for (struct symbol *s = symbols; s < symbols + symbol_count; s++)
        if (s->shadow == shadow && shadow) {
            load(s->image);
            return variable_of(s) ? buffer_near(variable_of(s)->address) : NULL;
        }
    return NULL;
}

cudaError_t find_kernel(const void *stub, struct kernel **found)
{
    struct kernel *k = kernels;
    while (k && k->stub != stub)
        k = k->next;
    if (!(*found = k))
        return cudaErrorInvalidDeviceFunction;
    load(k->image);
    struct module *first = k->image->module, *m = first;
    while (m && !k->function && !(k->function = find_function(m, k->name)) &&
           (m = m->next_linked) != first)
        continue;
    if (!k->function || !k->function->body)
        return first ? cudaErrorInvalidDeviceFunction
                     : cudaErrorNoKernelImageForDevice;
    k->program = k->program ? k->program : decode(k->function);
    return cudaSuccess;
}

const char *ptxas_options(const struct kernel *k)
{
    return k->image->options ? k->image->options : "";
}
