// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/kernel.h"
#include "gpusim/device/memory.h"
#include "gpusim/engine/request.h"

enum { TAIL_STREAM = 3, ANY_STREAM = 16 };

static void check_shape(AT_LANE, const struct command *c)
{
    const struct shape *s = &c->shape;
    if (!c->kernel)
        fault(w, in, lane, "it launches something that is not a kernel");
    if (!volume(s->grid) || !volume(s->block) || volume(s->block) > 1024 ||
        s->block[2] > 64 || s->grid[1] > 65535 || s->grid[2] > 65535 ||
        s->dynamic_shared > most_dynamic(c->kernel))
        fault(
            w, in, lane,
            "its launch of kernel %s is refused: it has %ju blocks of %ju "
            "threads, and %zu bytes of dynamic shared memory\nskip the launch "
            "if there is no work, and give a block at most 1024 threads",
            c->kernel->program->name, (uintmax_t)volume(s->grid),
            (uintmax_t)volume(s->block), s->dynamic_shared);
}

static uint64_t prepare_child(AT_LANE, struct work *parent)
{
    struct device *d = parent->device;
    const struct function *f = as_pointer(nth_argument(w, in, lane, 0, 8));
    struct work *child = zeroed(1, sizeof *child);
    struct command *c = &child->command;
    *c = (struct command){RUN_KERNEL, .shape.cluster = {1, 1, 1},
                          .trace = parent->command.trace};
    memcpy(c->shape.grid, argument(w, &in->op[2].list[1], lane, 12), 12);
    memcpy(c->shape.block, argument(w, &in->op[2].list[2], lane, 12), 12);
    c->shape.dynamic_shared = nth_argument(w, in, lane, 3, 4);
    pthread_mutex_lock(&d->library);
    c->kernel = f ? kernel_named(parent->command.kernel->image, f->name) : NULL;
    c->buffer =
        new_buffer(d, parent->gpu, SYMBOL,
                   c->kernel ? c->kernel->program->parameter_bytes : 0, NULL);
    child->next = parent->children, parent->children = child;
    pthread_mutex_unlock(&d->library);
    check_shape(w, in, lane, c);
    return c->buffer->base;
}

static void launch_child(AT_LANE, struct work *parent)
{
    uint64_t address = nth_argument(w, in, lane, 0, 8);
    pthread_mutex_lock(&parent->device->library);
    struct work **link = &parent->children, *child;
    while ((child = *link) && child->command.buffer->base != address)
        link = &child->next;
    if (child && nth_argument(w, in, lane, 1, 8) == TAIL_STREAM)
        *link = child->next, child->next = parent->tails, parent->tails = child;
    pthread_mutex_unlock(&parent->device->library);
}

static bool is_one_of(const char *name, const char *list)
{
    return position(name, strlen(name), list) >= 0;
}

bool call_device_runtime(AT_LANE, const char *name)
{
    struct work *parent = work_of(w->launch);
    name += begins(name, "__cudaCDP2") ? 10 : begins(name, "cuda") ? 4 : 0;
    if (same(name, "GetParameterBufferV2"))
        return set_result(w, in, lane, prepare_child(w, in, lane, parent), 8),
               true;
    if (begins(name, "LaunchDeviceV2"))
        launch_child(w, in, lane, parent);
    else if (is_one_of(name, "StreamCreateWithFlags EventCreateWithFlags"))
        write_value(w, in, lane, nth_argument(w, in, lane, 0, 8), 8,
                    ANY_STREAM);
    else if (same(name, "GetDevice"))
        write_value(w, in, lane, nth_argument(w, in, lane, 0, 8), 4,
                    parent->gpu);
    else if (!is_one_of(name, "GetLastError PeekAtLastError StreamDestroy "
                              "EventDestroy EventRecord StreamWaitEvent"))
        return false;
    return set_result(w, in, lane, 0, 4), true;
}

static void queue_child(struct work *parent, struct command *c)
{
    struct device *d = parent->device;
    c->name = c->kernel->program->name;
    c->bytes = zeroed(c->byte_count = c->buffer->bytes + 8, 1);
    memcpy(c->bytes, c->buffer->data, c->buffer->bytes);
    release_buffer(d, c->buffer, NULL);
    struct work *w = new_work(d, c);
    w->ticket = parent->ticket, w->stream = parent->stream,
    w->gpu = parent->gpu;
    w->horizon = parent->horizon < parent->first ? parent->horizon : w->first;
    merge_views(&w->view, &parent->view);
    while (w->view.count <= w->stream)
        APPEND(w->view.done, w->view.count) = 0;
    w->view.done[w->stream] = w->ticket + 1;
    w->has_effects = true, w->next = d->queue, d->queue = w;
    free(c->bytes);
}

void queue_children(struct work *parent)
{
    struct work *lists[] = {parent->tails, parent->children};
    parent->tails = parent->children = NULL;
    for (int i = 0; i < 2; i++)
        for (struct work *w; (w = lists[i]); free(w))
            queue_child(parent, &w->command), lists[i] = w->next;
}
