// Tangled from the chapter sim-warps; edit that.
#include "gpusim/memory/unset.h"
#include "gpusim/warps/machine.h"

enum { DEEPEST = 4096 };

struct return_point {
    struct return_point *outer;
    const struct instruction *call;
    const struct routine *callee;
    struct saved {
        uint64_t value;
        struct unset unset;
    } * saved; // the callee's registers, if it was already running
};

char *argument(struct warp *w, const struct operand *o, unsigned lane,
               size_t bytes)
{
    size_t at = get(w, o, lane) + o->offset;
    if (at > w->local.bytes || bytes > w->local.bytes - at)
        fault(w, w->next - 1, lane,
              "its stack overflows\nis a recursion "
              "missing its last case?");
    return w->local.data + lane * w->local.bytes + at;
}

static void copy_local(struct warp *w, char *to, const char *from, size_t bytes)
{
    memmove(to, from, bytes);
    memmove(w->local.state + (to - w->local.data),
            w->local.state + (from - w->local.data), bytes);
}

static char *parameter(struct warp *w, const struct routine *r, int i,
                       unsigned lane)
{
    struct operand o = r->frame;
    o.offset = (int64_t)r->parameter_at[i];
    return argument(w, &o, lane, r->function->parameters[i]->bytes);
}

static void swap_registers(struct warp *w, struct return_point *point,
                           unsigned lane, bool save)
{
    const struct operand *all = w->block->launch->program->registers;
    struct saved *s = point->saved;
    for (uint32_t id = point->callee->first_id; id < point->callee->end_id;
         id++, s++)
        if (save) {
            *s = (struct saved){get(w, &all[id], lane), w->unset[id]};
        } else {
            put(w, &all[id], lane, s->value);
            mark_unset(w, &all[id], 1U << lane, s->unset.lanes,
                       s->unset.origin);
        }
}

static void enter(AT_LANE, const struct routine *callee)
{
    const struct function *f = callee->function;
    const struct operand *arguments = &in->op[2];
    if (arguments->count != f->parameter_count - f->results ||
        in->op[0].count > f->results)
        fault(w, in, lane, "it calls %s with the wrong parameters",
              plain_name(f->name));
    struct return_point *point = zeroed(1, sizeof *point);
    *point = (struct return_point){w->calls[lane], in, callee, NULL};
    for (struct return_point *p = point->outer; p && !point->saved;
         p = p->outer)
        if (p->callee == callee) {
            point->saved =
                zeroed(callee->end_id - callee->first_id, sizeof *p->saved);
            swap_registers(w, point, lane, true);
        }
    w->calls[lane] = point;
    struct operand frame = in->routine->frame;
    frame.offset = ++w->depth[lane] < DEEPEST
                       ? (int64_t)in->routine->frame_bytes
                       : INT32_MAX;
    char *start = argument(w, &frame, lane, callee->frame_bytes);
    memset(w->local.state + (start - w->local.data), NEVER_WRITTEN,
           callee->frame_bytes);
    for (int i = 0; i < arguments->count; i++) {
        size_t bytes = f->parameters[f->results + i]->bytes;
        copy_local(w, start + callee->parameter_at[f->results + i],
                   argument(w, &arguments->list[i], lane, bytes), bytes);
    }
    put(w, &callee->frame, lane, get(w, &frame, lane) + frame.offset);
    park(w, 1U << lane, callee->start, w->code[callee->start].rank);
}

void call(struct warp *w, const struct instruction *in, lanes mask)
{
    const struct program *p = w->block->launch->program;
    const struct function *named = as_pointer(get(w, &in->op[1], 0));
    if (in->op[1].constant && !named->body) {
        call_library(w, in, mask);
        return;
    }
    require_set(w, in, &in->op[1], mask, "is called as a function");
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

void leave(struct warp *w, const struct instruction *in, lanes mask)
{
    if (in->routine->function->kernel) {
        end_lanes(w, mask);
        return;
    }
    EACH_LANE (l, mask) {
        struct return_point *point = w->calls[l];
        const struct instruction *from = point->call;
        const char *result =
            from->op[0].count ? parameter(w, point->callee, 0, l) : NULL;
        if (point->saved)
            swap_registers(w, point, l, false);
        if (result) {
            size_t bytes = point->callee->function->parameters[0]->bytes;
            copy_local(w, argument(w, &from->op[0], l, bytes), result, bytes);
        }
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
    return s ? site_name(s) : trace_name(&w->block->launch->work->trace);
}
