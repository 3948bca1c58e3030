// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/checks.h"
#include "gpusim/engine/matrix.h"

struct flights {
    uint64_t committed, done, latest; // groups, counted from 1
    struct flight {
        uint64_t group;
        site site;
        bool sum, moved;
    } of[]; // each register
};

static void start_flight(OBSERVER, AT_WARP, const struct matrix *m,
                         const struct operand *list)
{
    struct flights *f = NOTE(w);
    if (!(in->opcode->traits & HAS_ASYNC))
        return;
    for (int i = 0; i < list->count; i++)
        if (list->list[i].id > SINK_ID)
            f->of[list->list[i].id] =
                (struct flight){f->committed + 1, in->site, m->part == SUMS};
    f->latest = f->committed + 1, w->watchers |= 1U << o->slot;
}

static _Noreturn void report(AT_WARP, lanes mask, const char *does,
                             const struct flight *x)
{
    fault(w, in, FIRST_LANE(mask),
          "it %s %s of the asynchronous wgmma (%s) before that has been waited "
          "for\n"
          "put wgmma.commit_group and wgmma.wait_group first, with a number "
          "that does "
          "not leave this product in flight",
          does, x->sum ? "a sum" : "an operand", site_name(x->site));
}

static void instruction(OBSERVER, AT_WARP, UNUSED lanes active, lanes mask)
{
    struct flights *f = NOTE(w);
    struct flight carried = {0};
    if (!mask || begins(in->text, "wgmma"))
        return;
    for (int i = in->opcode->results; i < in->count; i++)
        for (const struct operand *x = in->op[i].list;
             x < in->op[i].list + in->op[i].count; x++)
            if (f->of[x->id].group > f->done && f->of[x->id].sum)
                carried = f->of[x->id];
    if (carried.group && !begins(in->text, "mov."))
        report(w, in, mask, "uses", &carried);
    for (int i = 0; in->opcode->results && i < in->op->count; i++) {
        struct flight *x = &f->of[in->op->list[i].id];
        if (begins(in->text, "mov.") && in->op->list[i].id == in->op[1].id)
            continue;
        if (!carried.group && x->group > f->done && !x->moved)
            report(w, in, mask, "changes", x);
        if (in->op->list[i].id > SINK_ID)
            *x = carried, x->moved = true;
    }
}

static void committed(OBSERVER, AT_WARP, UNUSED lanes mask, enum family family)
{
    ((struct flights *)NOTE(w))->committed += family == PRODUCTS;
}

static void awaited(OBSERVER, AT_WARP, UNUSED lanes mask, enum family family,
                    int64_t left)
{
    struct flights *f = NOTE(w);
    if (family == PRODUCTS && f->committed > f->done + left)
        f->done = f->committed - left;
    if (f->done >= f->latest)
        w->watchers &= ~(1U << o->slot);
}

static void block_began(OBSERVER, struct block *b)
{
    EACH_WARP (w, b) {
        struct flights *f = MADE_NOTE(
            w, sizeof *f + b->launch->program->register_count * sizeof *f->of);
        f->done = ++f->committed;
    }
}

static bool has_products(OBSERVER, const struct launch *l)
{
    return !l->program->tagged && l->program->traits & HAS_ASYNC;
}

void check_accumulators(struct device *d)
{
    add_monitor(d, sizeof(struct monitor),
                (struct monitor){{.wants = has_products,
                                  .block_began = block_began,
                                  .instruction = instruction,
                                  .committed = committed,
                                  .awaited = awaited,
                                  .gathered = start_flight,
                                  .scattered = start_flight}});
}
