// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/device.h"
#include "gpusim/device/memory.h"

static void set_limits(struct gpu *g)
{
    *g = (struct gpu){g->default_stream, .in_use = g->in_use,
                      .heap_bytes = 8 << 20, .stack_bytes = 1024};
}

struct device *new_device(const struct settings *settings)
{
    struct device *d = zeroed(1, sizeof *d);
    d->settings = *settings, d->next_serial = 1, d->memory = new_memory();
    pthread_mutex_init(&d->whole, NULL), pthread_mutex_init(&d->library, NULL);
    for (int i = 0; i < settings->gpus; i++) {
        d->gpus[i].default_stream = new_stream(d, i, true);
        d->gpus[i].default_stream->is_default = true;
        set_limits(&d->gpus[i]);
    }
    return d;
}

void *add_monitor(struct device *d, size_t bytes, struct monitor m)
{
    struct monitor *made = aligned_zeros(bytes);
    while (d->observers[m.observer.slot])
        m.observer.slot++;
    if (m.observer.slot == OBSERVERS)
        stop(NOT_SIMULATED, "gpusim: OBSERVERS is too small for its checks");
    m.device = d, *made = m;
    return d->observers[m.observer.slot] = &made->observer;
}

void reset_gpu(struct device *d, int gpu, const struct trace *trace)
{
    release_all(d, gpu, trace);
    for (size_t i = 0; i < d->stream_count; i++)
        if (d->streams[i]->gpu == gpu && !d->streams[i]->is_default)
            d->streams[i]->destroyed = true;
    set_limits(&d->gpus[gpu]);
}
