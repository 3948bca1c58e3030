// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/program.h"

// The driver keeps this back in every block, and cooperative groups use it.
const struct variable reserved_shared = {RESERVED_SHARED, SHARED, 1024,
                                         .alignment = 128};

bool is_supplied(const struct function *f)
{
    return !f->body || begins(f->name, "__cudaCDP");
}

static void add_routine(struct program *p, struct function *f)
{
    for (uint32_t i = 0; i < p->routine_count; i++)
        if (p->routines[i].function == f)
            return;
    if (!is_supplied(f))
        APPEND(p->routines, p->routine_count) = (struct routine){.function = f};
}

static void add_every_routine(struct program *p, const struct module *first)
{
    const struct module *m = first;
    do
        for (int i = 0; i < m->function_count; i++)
            if (!m->functions[i]->kernel)
                add_routine(p, m->functions[i]);
    while ((m = m->next_linked) != first);
}

static void add_array(struct program *p, const struct variable *v)
{
    for (uint32_t i = 0; i < p->array_count; i++)
        if (p->arrays[i].variable == v)
            return;
    APPEND(p->arrays, p->array_count) = (struct shared_array){v, 0};
}

static void visit(struct program *p, const struct function *f,
                  const struct statement *s)
{
    bool direct = false;
    for (const struct phrase *o = s->operands; o < s->operands + s->count; o++)
        for (const struct term *t = o->terms; t < o->terms + o->count; t++) {
            const struct variable *v = t->named;
            if (t->kind == VARIABLE && v->space == SHARED && v->bytes)
                add_array(p, v);
            if (t->kind == SPECIAL && begins(t->named, "%reserved_smem_offset"))
                add_array(p, &reserved_shared);
            if (t->kind == FUNCTION && begins(s->opcode, "call"))
                direct = true, add_routine(p, (struct function *)t->named);
        }
    if (begins(s->opcode, "call") && !direct)
        add_every_routine(p, f->module);
    p->tagged &= !begins(s->opcode, "wgmma");
    if (begins(s->opcode, "mapa") || strstr(s->opcode, ".multicast"))
        p->traits |= SPANS_BLOCKS;
}

static void place_arrays(struct program *p)
{
    size_t place = 1024;
    add_array(p, NULL);
    p->tagged &= p->array_count < (p->traits & SPANS_BLOCKS ? 31 : 1000);
    for (uint32_t i = 0; i < p->array_count; i++) {
        const struct variable *v = p->arrays[i].variable;
        size_t tag = p->tagged ? (size_t)i << TAG_SHIFT : 0;
        place = ROUND_UP(place, v ? MAX(v->alignment, 128) : 1024);
        p->arrays[i].address = (uint32_t)(tag + place);
        place += v ? v->bytes + 128 : 0;
        if (v && v != &reserved_shared)
            p->static_shared =
                ROUND_UP(p->static_shared, v->alignment) + v->bytes;
    }
}

void lay_out(struct program *p, struct function *kernel)
{
    p->tagged = true;
    add_routine(p, kernel);
    for (uint32_t i = 0; i < p->routine_count; i++) {
        struct function *f = p->routines[i].function;
        read_body(f);
        p->routines[i].start = p->length;
        p->routines[i].end = p->length += f->statement_count;
        for (int s = 0; s < f->statement_count; s++)
            visit(p, f, &f->statements[s]);
    }
    place_arrays(p);
}
