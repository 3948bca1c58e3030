// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/kernel.h"
#include "gpusim/device/memory.h"

static void place_variable(const struct image *image, struct variable *v,
                           const struct image *twin)
{
    struct buffer *b =
        v->managed && twin ? variable_named(twin, v->name) : NULL;
    if (!b) {
        b = new_buffer(image->device, image->gpu, v->managed ? MANAGED : SYMBOL,
                       v->bytes, NULL);
        b->name = v->name;
        if (v->initial)
            memcpy(b->data, v->initial, v->initial_bytes);
    }
    v->address = b->base;
}

static void relocate(const struct device *d, const struct module *m,
                     const struct variable *v)
{
    for (const struct relocation *r = v->relocations;
         r < v->relocations + v->relocation_count; r++) {
        const struct variable *to = find_variable(m, r->name);
        uint64_t address =
            to ? to->address : (uintptr_t)find_function(m, r->name);
        address = (address + r->addend) >> r->shift;
        memcpy(buffer_near(d, v->address)->data + r->at, &address, r->bytes);
    }
}

struct image *load_image(struct device *d, int gpu, struct module **all,
                         size_t count, const char *options,
                         const struct image *twin)
{
    struct image *image = zeroed(1, sizeof *image);
    *image = (struct image){d, gpu, count ? all[count - 1] : NULL, options};
    for (size_t i = 0; i < count; i++) {
        all[i]->next_linked = all[(i + 1) % count];
        for (int n = 0; n < all[i]->variable_count; n++) {
            struct variable *v = all[i]->variables[n];
            if (!v->external && (v->space == GLOBAL || v->space == CONSTANT))
                place_variable(image, v, twin);
        }
    }
    for (size_t i = 0; i < count; i++)
        for (int n = 0; n < all[i]->variable_count; n++)
            if (all[i]->variables[n]->address)
                relocate(d, all[i], all[i]->variables[n]);
    return image;
}

struct buffer *variable_named(const struct image *image, const char *name)
{
    const struct module *m = image->module;
    const struct variable *v = NULL;
    while (m && !(v = find_variable(m, name)) &&
           (m = m->next_linked) != image->module)
        continue;
    return v ? buffer_near(image->device, v->address) : NULL;
}

struct kernel *kernel_named(struct image *image, const char *name)
{
    struct kernel *k = look_up(&image->kernels, name);
    const struct module *m = k ? NULL : image->module;
    struct function *f = NULL;
    while (m && !(f = find_function(m, name)) &&
           (m = m->next_linked) != image->module)
        continue;
    if (!f || !f->body || !f->kernel)
        return k;
    k = zeroed(1, sizeof *k);
    *k = (struct kernel){image, f,
                         decode(f, image->device->settings.ignored_barrier)};
    return *entry(&image->kernels, name) = k;
}
