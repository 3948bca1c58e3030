// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/checks.h"
#include "gpusim/device/kernel.h"

struct stacks {
    uint32_t frames[32]; // of functions that were already running
    size_t bytes[32];    // in those
};

static size_t frame_of(OBSERVER, const struct warp *w, const struct routine *r)
{
    struct program *p = w->launch->program;
    const struct work *work = work_of(w->launch);
    size_t *known =
        (size_t *)NOTE(p) + (r - p->routines); // one more than it is
    if (!*known) {
        pthread_mutex_lock(&work->device->library);
        *known = 1 + stack_frame(work->command.kernel, r->function);
        pthread_mutex_unlock(&work->device->library);
    }
    return *known - 1;
}

static void called(OBSERVER, AT_LANE, const struct routine *r,
                   UNUSED size_t frame, bool again)
{
    if (!again)
        return;
    struct stacks *s = MADE_NOTE(w, sizeof *s);
    size_t each = frame_of(o, w, r), used = (s->bytes[lane] += each) + each;
    s->frames[lane]++;
    if (used > w->launch->stack_bytes)
        fault(w, in, lane,
              "its stack overflows: %u calls deep, with %zu bytes for each "
              "call of "
              "%s, it needs more than the limit of %zu\nraise that with "
              "cudaDeviceSetLimit(cudaLimitStackSize, ...), or write a loop; "
              "or is "
              "a recursion missing its last case?",
              s->frames[lane] + 1, each, plain_name(r->function->name),
              w->launch->stack_bytes);
}

static void returned(OBSERVER, AT_LANE, const struct routine *r, bool again)
{
    struct stacks *s = NOTE(w);
    if (again)
        s->frames[lane]--, s->bytes[lane] -= frame_of(o, w, r);
}

static bool has_calls(OBSERVER, const struct launch *l)
{
    return l->program->routine_count > 1 &&
           MADE_NOTE(l->program, l->program->routine_count * sizeof(size_t));
}

static void block_began(OBSERVER, struct block *b)
{
    EACH_WARP (w, b)
        if (NOTE(w))
            memset(NOTE(w), 0, sizeof(struct stacks));
}

void check_stack(struct device *d)
{
    add_monitor(d, sizeof(struct monitor),
                (struct monitor){{.wants = has_calls,
                                  .block_began = block_began,
                                  .called = called,
                                  .returned = returned}});
}
