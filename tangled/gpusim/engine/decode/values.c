// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/program.h"

static bool mark(uint8_t *by_register, const struct operand *o, unsigned uses)
{
    bool changed = false;
    for (int i = 0; i < o->count; i++) {
        uint32_t id = o->list[i].id;
        changed |= id > SINK_ID && (uses & ~by_register[id]);
        by_register[id] |= id > SINK_ID ? uses : 0;
    }
    return changed;
}

static bool reads_memory(const struct instruction *in)
{
    return begins(in->text, "ld") || begins(in->text, "atom") ||
           begins(in->text, "mbarrier");
}

static bool pass_back(uint8_t *by_register, struct instruction *in)
{
    int results = in->opcode->results;
    for (int i = 0; results && i < in->op[0].count; i++)
        in->uses |= by_register[in->op[0].list[i].id];
    // Arithmetic on floats treats every NaN alike.
    bool blind =
        ends(in->text, ".f32") &&
        position(in->text, strcspn(in->text, "."), "add sub mul fma setp") >= 0;
    unsigned uses = IS_READ | (blind ? 0 : BITS_MATTER) |
                    (reads_memory(in) ? 0 : in->uses & ~BITS_MATTER);
    bool changed = false;
    if (in->guarded) {
        in->guard.list = &in->guard;
        changed = mark(by_register, &in->guard, uses & ~IS_COMPARED);
    }
    for (int i = results; i < in->count; i++)
        changed |= mark(by_register, &in->op[i], uses);
    if (begins(in->text, "atom") && has(in, "cas"))
        changed |= mark(by_register, &in->op[2], IS_COMPARED);
    return changed;
}

static void mark_spins(struct program *p)
{
    uint32_t *polls_before = zeroed(2 * p->length + 3, sizeof(uint32_t));
    struct instruction *end = p->code + p->length;
    for (const struct instruction *in = p->code; in < end; in++)
        polls_before[in->rank + 1] +=
            reads_memory(in) && in->use != LOAD && (in->uses & STEERS);
    for (uint32_t rank = 0; rank < 2 * p->length + 2; rank++)
        polls_before[rank + 1] += polls_before[rank];
    for (struct instruction *in = p->code; in < end; in++) {
        uint32_t head = p->code[in->target].rank;
        in->spins = in->run == branch && head <= in->rank &&
                    polls_before[in->wait_rank] > polls_before[head];
        p->traits |= in->spins ? SPINS : 0;
    }
    free(polls_before);
}

void study_values(struct program *p)
{
    uint8_t *by_register = zeroed(p->register_count, 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = p->length; i-- > 0;)
            changed |= pass_back(by_register, &p->code[i]);
    }
    for (struct instruction *in = p->code; in < p->code + p->length; in++) {
        bool polls = in->use == VOLATILE_LOAD &&
                     (in->toolkit || (in->uses & STEERS_LOOP));
        if (begins(in->text, "ld.") && (polls || (in->uses & IS_COMPARED)))
            make_strong(in);
        if (reads_memory(in) && in->use != LOAD && in->space != SHARED &&
            in->uses)
            p->traits |= ORDER_MATTERS;
    }
    mark_spins(p);
    free(by_register);
}
