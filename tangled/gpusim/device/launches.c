// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/kernel.h"
#include "gpusim/device/memory.h"

static struct buffer *find_buffer(const struct launch *l, uint64_t address)
{
    struct buffer *b = buffer_near(work_of(l)->device, address);
    if (b && (host_can_reach(b) || b->borrowed))
        work_of(l)->command.kernel->reaches_host = true;
    return b;
}

static uint64_t resident(const struct launch *l)
{
    int each = blocks_at_once(work_of(l)->command.kernel, (int)l->threads,
                              l->shape.dynamic_shared);
    return (uint64_t)l->settings->card.multiprocessors * MAX(each, 1);
}

static const struct texture *find_texture(const struct launch *l,
                                          uint64_t handle)
{
    const struct device *d = work_of(l)->device;
    return handle - 1 < d->texture_count ? d->textures[handle - 1] : NULL;
}

static const struct services services = {find_buffer, resident, find_texture,
                                         call_library};

uint64_t blocks_to_run(struct work *w)
{
    const struct command *c = &w->command;
    struct settings *s = &w->device->settings;
    uint64_t size = volume(c->shape.cluster),
             clusters = volume(c->shape.grid) / size;
    uint64_t most = MAX(s->sample / size, 1);
    if (!s->sample || clusters <= most || c->cooperative ||
        c->kernel->program->traits & SPINS)
        return clusters * size;
    w->stratum = (clusters - 1) / most + 1;
    if (!s->results_are_void && !s->estimating)
        say("gpusim: kernel %s runs only a sample of its blocks, so the "
            "program's results are void",
            c->name);
    s->results_are_void = s->off[ADDRESSES] = s->off[ALIGNMENT] = true;
    return clusters / w->stratum * size;
}

static void start(struct device *d, struct work *w)
{
    const struct command *c = &w->command;
    const struct gpu *g = &d->gpus[w->gpu];
    struct launch *l = w->launch = zeroed(1, sizeof *l);
    *l =
        (struct launch){c->kernel->program,
                        c->shape,
                        &d->settings,
                        &services,
                        w,
                        &c->trace,
                        {window(PARAMETER), c->kernel->program->parameter_bytes,
                         c->bytes, PARAMETERS},
                        .first = w->first,
                        .blocks = w->end - w->first,
                        .stratum = w->stratum,
                        .threads = volume(c->shape.block),
                        .cluster_size = volume(c->shape.cluster),
                        .gpus = g->peers | 1U << w->gpu,
                        .stack_bytes = g->stack_bytes,
                        .whole = &d->whole,
                        .halt = &d->halt};
    if (c->cooperative)
        l->workspace = new_buffer(d, w->gpu, SYMBOL, 8, NULL)->base;
    d->a_kernel_has_run = true;
    TELL_MONITORS(d, starting, w);
    begin_launch(l, d->observers);
}

enum outcome interpret(struct work *w)
{
    struct device *d = w->device;
    if (!w->launch)
        start(d, w);
    struct launch *l = w->launch;
    d->in_kernel = true;
    enum outcome outcome = run_launch(l);
    d->in_kernel = false;
    d->version += l->changed, l->changed = false;
    if (l->finding)
        stop(l->finding->status, "%s", l->finding->text);
    if (outcome != ENDED)
        return w->has_paused = true, outcome;
    if (l->failure && !d->gpus[w->gpu].failure)
        d->gpus[w->gpu].failure = l->failure,
        d->gpus[w->gpu].asserted = l->asserted;
    end_launch(l);
    if (l->workspace)
        release_buffer(d, buffer_near(d, l->workspace), NULL);
    TELL_MONITORS(d, finished, w);
    free(l), w->launch = NULL;
    return ENDED;
}
