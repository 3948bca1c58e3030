// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/program.h"

struct placer {
    struct program *program;
    struct life {
        uint32_t stretch, last; // of code between labels; its last instruction
        bool brief;             // no lane can be set aside while it is live
    } * lives;
    uint32_t
        *spare[6]; // places for predicates, words and double words; brief ones
    size_t spare_count[6];
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares i and o
#define EACH_REGISTER(in, i, o)                                             \
    for (int i = (in)->count; i >= 0; i--)                                  \
        for (struct operand *o = i < (in)->count ? (in)->op[i].list         \
                                                 : &(in)->guard,            \
                            *end = o + (i < (in)->count ? (in)->op[i].count \
                                                        : (in)->guarded);   \
             o < end; o++)                                                  \
            if (o->id)
// NOLINTEND(bugprone-macro-parentheses)

static void find_lives(struct placer *s)
{
    struct program *p = s->program;
    for (uint32_t at = 0, stretch = 1, pause = 0; at < p->length; at++) {
        struct instruction *in = &p->code[at];
        bool goes_on = in->flow >= COPIES && in->flow <= ACCESSES;
        stretch += in->run == rejoin;
        bool defines =
            in->opcode->results && !in->guarded && !begins(in->text, "wgmma");
        EACH_REGISTER (in, i, o) {
            struct life *life = &s->lives[o->id];
            bool brief = !life->stretch || (life->brief && life->last >= pause);
            if (!life->stretch)
                p->temporary[o->id] = i == 0 && defines && o->id != SINK_ID;
            else if (life->stretch != stretch)
                p->temporary[o->id] = false;
            brief &= (goes_on || in->run == branch) && p->temporary[o->id];
            *life = (struct life){stretch, at, brief};
        }
        pause = goes_on ? pause : at + 1;
    }
}

static void place(struct placer *s, uint32_t id)
{
    struct program *p = s->program;
    struct operand *r = &p->registers[id];
    int kind = r->bytes / 4;
    if (r->at)
        return;
    int pool = kind + 3 * s->lives[id].brief;
    if (p->temporary[id] && s->spare_count[pool]) {
        r->at = s->spare[pool][--s->spare_count[pool]];
    } else {
        r->at = ROUND_UP(p->register_bytes, kind ? 64 : 4);
        p->register_bytes = r->at + (kind ? 128 * kind : 4);
    }
    r->wide_at = r->at;
}

static void settle(struct placer *s, struct operand *o)
{
    if (o->id) {
        place(s, o->id);
        o->at = o->wide_at = s->program->registers[o->id].at;
    }
}

static void place_operands(struct placer *s, struct instruction *in)
{
    const struct program *p = s->program;
    EACH_REGISTER (in, i, o)
        settle(s, o);
    for (int i = 0; i < MAX(in->count, 4); i++)
        settle(s, &in->op[i]);
    EACH_REGISTER (in, i, o)
        if (p->temporary[o->id] && p->code + s->lives[o->id].last == in) {
            int pool = o->bytes / 4 + 3 * s->lives[o->id].brief;
            APPEND(s->spare[pool], s->spare_count[pool]) = o->at;
            s->lives[o->id].last = UINT32_MAX;
        }
    for (int i = 0; i < 4; i++)
        in->narrow[i] = in->op[i].at, in->wide[i] = in->op[i].wide_at;
    in->spare_lanes = -(lanes)(in->opcode->results && in->op->id &&
                               s->lives[in->op->id].brief);
    in->guard_at = in->guard.at, in->flip = -(lanes)in->guard.negated;
}

void place_registers(struct program *p)
{
    struct placer s = {p, zeroed(p->register_count, sizeof *s.lives)};
    p->temporary = zeroed(p->register_count, sizeof *p->temporary);
    p->register_bytes = p->constant_bytes;
    find_lives(&s);
    for (struct routine *r = p->routines; r < p->routines + p->routine_count;
         r++) {
        memset(s.spare_count, 0, sizeof s.spare_count);
        settle(&s, &r->frame);
        for (uint32_t i = r->start; i < r->end; i++)
            place_operands(&s, &p->code[i]);
    }
    for (uint32_t i = 0; i < p->special_count; i++)
        settle(&s, &p->specials[i].where);
    for (uint32_t id = SINK_ID; id < p->register_count; id++)
        place(&s, id);
    for (size_t pool = 0; pool < COUNT_OF(s.spare); pool++)
        free(s.spare[pool]);
    free(s.lives);
}
