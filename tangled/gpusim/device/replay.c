// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/kernel.h"

enum { MOST_MEMOS = 256 };

struct memo {
    struct command command;
    uint64_t version;
    uint64_t debt; // the ticket of the last launch that it stood in for, or 0
};

static bool is_repeat(const struct command *a, const struct command *b)
{
    return a->kernel == b->kernel &&
           memcmp(a->shape.grid, b->shape.grid, sizeof a->shape.grid) == 0 &&
           memcmp(a->shape.block, b->shape.block, sizeof a->shape.block) == 0 &&
           memcmp(a->shape.cluster, b->shape.cluster,
                  sizeof a->shape.cluster) == 0 &&
           a->shape.dynamic_shared == b->shape.dynamic_shared &&
           memcmp(a->bytes, b->bytes, a->byte_count) == 0;
}

static bool may_repeat(const struct device *d, const struct work *w)
{
    const struct kernel *k = w->command.kernel;
    return !d->settings.counting && !d->settings.estimating &&
           !d->changes_unseen && !k->reaches_host && !w->has_effects &&
           !w->has_paused && !w->overlapped && w->horizon == w->first &&
           !(k->program->traits & (SPINS | ORDER_MATTERS));
}

void pay_debts(struct device *d)
{
    for (;;) {
        struct memo *first = NULL;
        for (struct memo *m = d->memos; m < d->memos + d->memo_count; m++)
            if (m->debt && (!first || m->debt < first->debt))
                first = m;
        if (!first)
            return;
        struct work *w = unfinished(d, &d->host, first->debt);
        first->debt = 0;
        if (w && !d->settings.off[STREAM_RACES])
            interpret(w);
    }
}

enum outcome run_kernel(struct work *w)
{
    struct device *d = w->device;
    for (size_t i = may_repeat(d, w) ? d->memo_count : 0; i-- > 0;)
        if (d->memos[i].version == d->version &&
            is_repeat(&d->memos[i].command, &w->command))
            return d->memos[i].debt = w->ticket, ENDED;
    pay_debts(d);
    uint64_t version = d->version;
    enum outcome outcome = interpret(w);
    while (d->memo_count &&
           (d->memos->version != d->version || d->memo_count == MOST_MEMOS))
        free(d->memos[--d->memo_count].command.bytes);
    if (d->version == version && may_repeat(d, w))
        APPEND(d->memos, d->memo_count) =
            (struct memo){copy_command(&w->command), version};
    return outcome;
}
