// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/unset/unset.h"

static void inspect(OBSERVER, const struct command *c, uint64_t offset)
{
    static const uint8_t gap[4] = {NEVER_WRITTEN};
    struct unset *u = (struct unset *)o;
    const struct buffer *b = c->transfer.from.buffer;
    const struct states *s = NOTE(b);
    const uint8_t *state = s->of + offset / 4;
    size_t words = (offset + c->transfer.width + 3) / 4 - offset / 4;
    if (s->all_set || all_are(state, words, SET))
        return;
    for (size_t i = 0; i < words; i++)
        if (is_spoiled(state[i]))
            blame(o, state[i],
                  text("reaches the host at %s", trace_name(&c->trace)));
    if (!device_of(o)->a_kernel_has_run || device_of(o)->settings.embedded)
        return;
    if (all_are(s->of, s->words, NEVER_WRITTEN))
        stop(FAULTY,
             "%s: %s brings the host %s that is wholly uninitialised%s\ncheck "
             "that the "
             "kernel was given this buffer, and stores its results",
             trace_name(&c->trace), c->name, name_of(b), history_of(b));
    const uint8_t *hole =
        u->warned ? NULL : memmem(state, words, gap, MIN(words, sizeof gap));
    if (hole)
        say("gpusim: warning: %s at %s brings the host bytes that nothing has "
            "written, from "
            "offset %td of %s%s\nif the program reads them, see that the grid "
            "covers every element",
            c->name, trace_name(&c->trace), 4 * (hole - s->of), name_of(b),
            history_of(b));
    u->warned |= hole != NULL;
}

static void copy_states(OBSERVER, const struct transfer *t, uint64_t to,
                        uint64_t from)
{
    struct states *s = NOTE(t->to.buffer);
    const struct buffer *a = t->from.buffer;
    const struct states *source = a ? NOTE(a) : NULL;
    if (!a || (to | from) % 4 ||
        (source ? source->all_set : !a->made || a->borrowed)) {
        if (!s->all_set)
            set_range(s, to, t->width);
        return;
    }
    if (source)
        memmove(s->of + to / 4, source->of + from / 4, t->width / 4);
    for (size_t i = 0; !source && i < t->width / 4; i++)
        s->of[to / 4 + i] = ((const uint32_t *)(a->data + from))[i] == POISON
                                ? NEVER_WRITTEN
                                : SET;
    set_range(s, to + t->width / 4 * 4, t->width % 4);
    s->all_set = false, s->known = MIN(s->known, to / 4);
}

void follow_copy(OBSERVER, struct work *w)
{
    const struct transfer *t = &w->command.transfer;
    const struct buffer *a = t->from.buffer, *b = t->to.buffer;
    for (size_t row = 0;
         w->command.action == TRANSFER && row < t->height * t->depth; row++) {
        uint64_t from = a ? row_at(t, &t->from, row) - a->base : 0;
        if (b && NOTE(b))
            copy_states(o, t, row_at(t, &t->to, row) - b->base, from);
        else if (a && NOTE(a))
            inspect(o, &w->command, from);
    }
}
