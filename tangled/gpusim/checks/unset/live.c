// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/unset/unset.h"

static void add_all(uint64_t *live, const uint64_t *more, size_t words)
{
    for (size_t i = 0; more && i < words; i++)
        live[i] |= more[i];
}

static void step_back(const struct program *p, const struct instruction *in,
                      uint64_t *const *at, uint64_t *live, size_t words)
{
    bool jumps =
        in->run == branch || in->run == branch_by_index || in->run == leave;
    if (jumps && !in->guarded)
        memset(live, 0, words * sizeof *live);
    if (in->run == branch)
        add_all(live, at[in->target], words);
    for (int i = 0;
         in->run == branch_by_index && i < p->code[in->target - 1].count; i++)
        add_all(
            live,
            at[MIN((uint64_t)p->code[in->target - 1].op[i].offset, p->length)],
            words);
    int results = begins(in->text, "wgmma") ? 0 : in->opcode->results;
    for (int i = 0; i < in->count; i++)
        for (const struct operand *x = in->op[i].list;
             x < in->op[i].list + in->op[i].count; x++)
            if (i >= results)
                live[x->id / 64] |= 1ULL << x->id % 64;
            else if (!in->guarded)
                live[x->id / 64] &= ~(1ULL << x->id % 64);
    live[in->guard.id / 64] |= 1ULL << in->guard.id % 64;
}

// A set for each instruction that starts a routine or follows a label.
uint64_t **live_registers(const struct program *p)
{
    size_t words = p->register_count / 64 + 1, bytes = words * sizeof(uint64_t);
    uint64_t **at = zeroed(p->length + 1, sizeof *at), *live = zeroed(1, bytes);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = p->length; i-- > 0;) {
            const struct instruction *in = &p->code[i];
            if (i + 1 == in->routine->end)
                memset(live, 0, bytes);
            step_back(p, in, at, live, words);
            if (i != in->routine->start && !same(in[-1].text, "label"))
                continue;
            at[i] = at[i] ? at[i] : zeroed(1, bytes);
            changed |= memcmp(at[i], live, bytes) != 0;
            memcpy(at[i], live, bytes);
        }
    }
    free(live);
    return at;
}
