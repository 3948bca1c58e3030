// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/machine.h"

struct return_point {
    struct return_point *outer;
    const struct instruction *call;
    const struct routine *callee;
    uint64_t *saved; // the callee's registers, if it was already running
};

char *argument(struct warp *w, const struct operand *o, unsigned lane,
               size_t bytes)
{
    size_t at = get(w, o, lane) + o->offset;
    if (at > w->local.bytes || bytes > w->local.bytes - at)
        fault(w, w->next - 1, lane,
              "its stack overflows\nis a recursion missing its last case?");
    return w->local.data + lane * w->local.bytes + at;
}

static void pass_value(AT_LANE, char *to, const char *from, size_t bytes)
{
    ANNOUNCE(w->launch, passed_value, w, in, lane, to - w->local.data,
             from - w->local.data, bytes);
    memmove(to, from, bytes);
}

void set_result(AT_LANE, uint64_t value, size_t bytes)
{
    if (!in->op[0].count)
        return;
    char *to = argument(w, &in->op[0], lane, bytes);
    ANNOUNCE(w->launch, passed_value, w, in, lane, to - w->local.data, -1,
             bytes);
    memcpy(to, &value, bytes);
}

static void swap_registers(struct warp *w, struct return_point *point,
                           unsigned lane, bool save)
{
    const struct operand *all = w->launch->program->registers;
    uint64_t *s = point->saved;
    for (uint32_t id = point->callee->first_id; id < point->callee->end_id;
         id++, s++)
        if (save)
            *s = get(w, &all[id], lane);
        else
            put(w, &all[id], lane, *s);
}

static void enter(AT_LANE, const struct routine *callee)
{
    const struct function *f = callee->function;
    const struct operand *arguments = &in->op[2];
    if (arguments->count != f->parameter_count - f->results ||
        in->op[0].count > f->results)
        fault(w, in, lane, "it calls %s with the wrong parameters",
              plain_name(f->name));
    struct return_point point = {w->calls[lane], in, callee, NULL};
    for (struct return_point *p = point.outer; p && !point.saved; p = p->outer)
        if (p->callee == callee) {
            point.saved =
                zeroed(callee->end_id - callee->first_id, sizeof *p->saved);
            swap_registers(w, &point, lane, true);
        }
    struct operand frame = in->routine->frame;
    frame.offset = (int64_t)MAX(in->routine->frame_bytes, 16);
    char *start = argument(w, &frame, lane, callee->frame_bytes);
    ANNOUNCE(w->launch, called, w, in, lane, callee, start - w->local.data,
             point.saved);
    w->calls[lane] = copy_of(&point, sizeof point), w->depth[lane]++;
    for (int i = 0; i < arguments->count; i++) {
        size_t bytes = f->parameters[f->results + i]->bytes;
        pass_value(w, in, lane, start + callee->parameter_at[f->results + i],
                   argument(w, &arguments->list[i], lane, bytes), bytes);
    }
    put(w, &callee->frame, lane, get(w, &frame, lane) + frame.offset);
    park(w, 1U << lane, callee->start, w->code[callee->start].rank);
}

void call(AT_WARP, lanes mask)
{
    const struct program *p = w->launch->program;
    const struct function *named = as_pointer(get(w, &in->op[1], 0));
    if (in->op[1].constant && is_supplied(named)) {
        EACH_LANE (l, mask)
            if (w->running && !w->launch->services->call(w, in, l, named->name))
                unsupported(
                    w, in, l,
                    text("calling %s from a kernel", plain_name(named->name)));
        return;
    }
    EACH_LANE (l, mask) {
        const struct routine *r = p->routines, *end = r + p->routine_count;
        while (r < end && (uintptr_t)r->function != get(w, &in->op[1], l))
            r++;
        if (r == end)
            fault(w, in, l,
                  "it calls through a pointer that holds no device function\n"
                  "the host's pointers to functions, and its objects with "
                  "virtual functions, mean nothing on the GPU");
        enter(w, in, l, r);
    }
    reschedule(w);
}

void leave(AT_WARP, lanes mask)
{
    if (in->routine->function->kernel) {
        end_lanes(w, mask);
        return;
    }
    EACH_LANE (l, mask) {
        struct return_point *point = w->calls[l];
        const struct instruction *from = point->call;
        const struct routine *r = point->callee;
        size_t bytes =
            from->op[0].count ? r->function->parameters[0]->bytes : 0;
        const char *result = argument(w, &r->frame, l, bytes);
        if (point->saved)
            swap_registers(w, point, l, false);
        ANNOUNCE(w->launch, returned, w, in, l, r, point->saved);
        if (bytes)
            pass_value(w, in, l, argument(w, &from->op[0], l, bytes), result,
                       bytes);
        w->calls[l] = point->outer, w->depth[l]--;
        park(w, 1U << l, from + 1 - w->code, from[1].rank);
        free(point->saved), free(point);
    }
    reschedule(w);
}

const char *line_of(AT_LANE)
{
    site s = in->site;
    for (struct return_point *p = w->calls[lane]; p && !s; p = p->outer)
        s = p->call->site;
    return s ? site_name(s) : trace_name(w->launch->trace);
}

const char *callers_of(AT_LANE)
{
    site s = in->caller;
    if (!s && in->site && w->calls[lane])
        s = w->calls[lane]->call->site;
    return s && s != in->site ? text("\nit was called from %s", site_name(s))
                              : "";
}
