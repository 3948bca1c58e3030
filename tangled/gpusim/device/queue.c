// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/device.h"
#include "gpusim/device/kernel.h"
#include "gpusim/device/memory.h"

static bool must_wait(const struct device *d, const struct work *w)
{
    for (const struct work *other = d->queue; other != w; other = other->next)
        if (is_known(&w->view, other))
            return true;
    return false;
}

bool has_run(const struct device *d, const struct view *v)
{
    for (const struct work *w = d->queue; w; w = w->next)
        if (is_known(v, w))
            return false;
    return true;
}

static void call_host(struct device *d, struct work *w)
{
    struct view before = d->host;
    d->host = (struct view){0};
    merge_views(&d->host, &before), merge_views(&d->host, &w->view);
    flush_printf(d);
    TELL_MONITORS(d, starting, w);
    w->command.function(w->command.argument);
    clear_view(&d->host), d->host = before;
}

static enum outcome carry_out(struct device *d, struct work *w)
{
    const struct command *c = &w->command;
    if (c->action == RUN_KERNEL)
        return run_kernel(w);
    if (c->action == TRANSFER || c->action == RELEASE)
        pay_debts(d);
    if (c->action == ALLOCATE && c->buffer->gone)
        give_storage(d, c->buffer);
    if (c->action == TRANSFER)
        require_storage(c);
    if (c->action == CALL_HOST)
        call_host(d, w);
    else
        TELL_MONITORS(d, starting, w);
    if (c->action == TRANSFER)
        move_bytes(d, c);
    if (c->action == RECORD_EVENT)
        c->event->when = seconds_now();
    if (c->action == RELEASE && !c->buffer->gone)
        release_buffer(d, c->buffer, copy_of(&c->trace, sizeof c->trace));
    TELL_MONITORS(d, finished, w);
    return ENDED;
}

struct progress {
    struct device *device;
    enum outcome outcome;
};

static void take_turns(void *progress)
{
    struct progress *p = progress;
    struct device *d = p->device;
    uint64_t version = d->version;
    for (struct work **link = &d->queue, *w; (w = *link) && !d->halt;) {
        bool dropped = d->gpus[w->gpu].failure && !w->launch &&
                       w->command.action == RUN_KERNEL;
        enum outcome o = must_wait(d, w) ? STUCK
                         : dropped       ? ENDED
                                         : carry_out(d, w);
        if (o == ENDED) {
            w->has_run = true, *link = w->next, link = &d->queue;
            queue_children(w);
            p->outcome = ENDED, version = d->version;
        } else {
            p->outcome = p->outcome == IDLE || version != d->version ? IDLE : o;
            link = &w->next;
        }
    }
}

enum outcome run_queue(struct device *d)
{
    struct progress p = {d, ENDED};
    if (d->queue && !d->advancing && !d->finding) {
        d->advancing = true;
        d->finding = attempt(take_turns, &p);
        d->advancing = false;
    }
    return p.outcome;
}

static void report_hang(void *device)
{
    struct device *d = device;
    TELL_MONITORS(d, hung, d->queue->launch);
}

void give_up(struct device *d)
{
    if (d->queue && d->queue->launch && !d->finding)
        d->finding = attempt(report_hang, d);
}

void recover(struct device *d)
{
    for (struct work *w; (w = d->queue); d->queue = w->next) {
        if (w->launch)
            end_launch(w->launch), free(w->launch), w->launch = NULL;
        w->has_run = true;
    }
    d->finding = NULL, d->in_kernel = false, d->version++;
}
