// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/program.h"

enum { MOST_OPERANDS = 12 };

struct decoder {
    struct program *program;
    struct routine *routine;
    uint32_t *ids; // of the function's registers, once they have been met
    struct operand sink;
    struct placed {
        const struct variable *variable;
        size_t at;
    } * placed;
    size_t constant_count, placed_count;
};

static struct operand new_register(struct program *p, int bytes)
{
    bytes = bytes > 4 ? 8 : bytes ? 4 : 0;
    struct operand o = {.id = p->register_count, bytes, .count = 1};
    return APPEND(p->registers, p->register_count) = o;
}

struct pooled {
    uint64_t wide[32];
    uint32_t narrow[32];
};

static struct operand constant(struct decoder *d, uint64_t value)
{
    struct pooled *pool = (struct pooled *)d->program->constants;
    size_t i = 0;
    while (i < d->constant_count && pool[i].wide[0] != value)
        i++;
    if (i == d->constant_count) {
        struct pooled *made = &APPEND(pool, d->constant_count);
        for (int l = 0; l < 32; l++)
            made->wide[l] = value, made->narrow[l] = (uint32_t)value;
        d->program->constants = (char *)pool;
        d->program->constant_bytes += sizeof *pool;
    }
    uint32_t at = i * sizeof *pool;
    return (struct operand){at + sizeof pool->wide, at, 0, 8, true, .count = 1};
}

static uint64_t literal(const struct instruction *in, const struct term *t)
{
    union {
        uint64_t bits;
        double value;
    } wide = {t->value};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)t->value};
    bool doubles = ends(in->text, "64");
    if (t->kind == SINGLE && doubles)
        return wide.value = narrow.value, wide.bits;
    if (t->kind == REAL && !doubles)
        return narrow.value = (float)wide.value, narrow.bits;
    return t->value;
}

static size_t place_in_frame(struct decoder *d, const struct variable *v)
{
    for (size_t i = d->placed_count; i-- > 0;)
        if (d->placed[i].variable == v)
            return d->placed[i].at;
    size_t at = ROUND_UP(d->routine->frame_bytes, v->alignment);
    d->routine->frame_bytes = at + v->bytes;
    APPEND(d->placed, d->placed_count) = (struct placed){v, at};
    return at;
}

static struct operand variable(struct decoder *d, struct instruction *in,
                               const struct variable *v)
{
    const struct program *p = d->program;
    const struct function *f = d->routine->function;
    if (in->space == GENERIC && !begins(in->text, "mov") &&
        v->space != PARAMETER)
        in->space = v->space;
    if (v->space == GLOBAL || v->space == CONSTANT)
        return constant(d, v->address);
    if (v->space == SHARED) {
        uint32_t i = 0;
        while (i + 1 < p->array_count && p->arrays[i].variable != v)
            i++;
        return constant(d, p->arrays[i].address);
    }
    for (int i = 0; f->kernel && i < f->parameter_count; i++)
        if (f->parameters[i] == v)
            return constant(d, d->routine->parameter_at[i]);
    struct operand o = d->routine->frame;
    o.offset = (int64_t)place_in_frame(d, v);
    in->space = in->space == GENERIC ? GENERIC : LOCAL;
    return o;
}

static struct operand special(struct decoder *d, struct instruction *in,
                              const char *name)
{
    struct program *p = d->program;
    int which = special_number(name);
    if (begins(name, "%clock") || begins(name, "%globaltimer")) {
        in->text = ends(in->text, "64") ? "clock.u64" : "clock.u32";
        return d->sink;
    }
    if (begins(name, "%reserved_smem_offset"))
        return variable(d, in, &reserved_shared);
    if (which < 0) {
        in->text = name; // which matches no opcode
        return d->sink;
    }
    for (uint32_t i = 0; i < p->special_count; i++)
        if (p->specials[i].which == which)
            return p->specials[i].where;
    struct special s = {new_register(p, 4), which};
    return (APPEND(p->specials, p->special_count) = s).where;
}

static struct operand term(struct decoder *d, struct instruction *in,
                           const struct term *t)
{
    struct program *p = d->program;
    switch (t->kind) {
    case SINK: return d->sink;
    case VARIABLE: return variable(d, in, t->named);
    case SPECIAL: return special(d, in, t->named);
    case FUNCTION: return constant(d, (uintptr_t)t->named);
    case LABEL:
        in->target = d->routine->start + t->value + 1; // past the label
        return (struct operand){.constant = true, .offset = in->target};
    case REGISTER: break;
    default: return constant(d, literal(in, t));
    }
    int bytes = d->routine->function->register_bytes[t->value];
    if (!d->ids[t->value]) {
        d->ids[t->value] = new_register(p, bytes).id;
        if (bytes > 8)
            new_register(p, 8); // its upper half
    }
    struct operand o = p->registers[d->ids[t->value]];
    o.negated = t->negated;
    return o;
}

static void decode_operand(struct decoder *d, struct instruction *in,
                           struct operand *o, const struct phrase *phrase)
{
    const struct term *t = phrase->terms;
    bool pair = phrase->count == 1 && t->kind == REGISTER &&
                d->routine->function->register_bytes[t->value] > 8;
    int count = phrase->count + pair;
    struct operand *list = count > 1 ? zeroed(count, sizeof *o) : o;
    for (int i = 0; i < phrase->count; i++)
        list[i] = term(d, in, &t[i]);
    if (pair)
        list[1] = d->program->registers[list->id + 1];
    if (phrase->bracket == '[' && !in->address)
        in->address = o;
    *o = *list;
    o->list = list, o->count = count;
    o->offset = (int64_t)((uint64_t)o->offset + phrase->offset);
}

static enum space space_in(const char *opcode)
{
    for (const char *word = opcode; (word = strchr(word, '.'));) {
        word++;
        int space = position(word, strcspn(word, ".:"), SPACE_NAMES);
        if (space >= 0)
            return space;
    }
    return GENERIC;
}

static void decode_statement(struct decoder *d, struct instruction *in,
                             const struct statement *s)
{
    *in = (struct instruction){.text = s->opcode,
                               .routine = d->routine,
                               .site = s->site,
                               .caller = s->caller,
                               .toolkit = s->toolkit,
                               .space = space_in(s->opcode)};
    if (in->space == PARAMETER && !d->routine->function->kernel)
        in->space = LOCAL;
    bool calls = begins(s->opcode, "call") && s->count;
    int first = calls && s->operands[0].bracket != '(';
    in->count = first + s->count;
    in->op = zeroed(MAX(in->count, MOST_OPERANDS), sizeof *in->op);
    for (int i = 0; i < MAX(in->count, MOST_OPERANDS); i++)
        in->op[i] = constant(d, 0), in->op[i].list = &in->op[i],
        in->op[i].count = 0;
    for (int i = 0; i < s->count; i++)
        decode_operand(d, in, &in->op[first + i], &s->operands[i]);
    if ((in->guarded = s->guard.kind == REGISTER))
        in->guard = term(d, in, &s->guard);
    if (begins(s->opcode, "br") && !begins(s->opcode, "brev") &&
        !begins(s->opcode, "brk") && !in->target)
        stop(BAD_USAGE, "%s:%d: broken PTX: a branch needs a label",
             d->routine->function->module->path, s->line);
    choose_handler(in);
    d->program->traits |= in->opcode->traits;
    if (has(in, "proxy") && !strstr(in->text, ".shared"))
        d->program->traits |= HAS_GLOBAL_PROXY;
}

static void decode_routine(struct decoder *d, struct routine *r)
{
    struct program *p = d->program;
    const struct function *f = r->function;
    d->routine = r, d->placed_count = 0;
    d->ids = zeroed(f->register_count, sizeof *d->ids);
    r->first_id = p->register_count;
    r->frame = new_register(p, 8);
    r->parameter_at = zeroed(f->parameter_count, sizeof(size_t));
    for (int i = 0; i < f->parameter_count; i++)
        r->parameter_at[i] = place_in_frame(d, f->parameters[i]);
    if (r == p->routines)
        p->parameter_bytes = r->frame_bytes, r->frame_bytes = 0;
    for (int i = 0; i < f->statement_count; i++)
        decode_statement(d, &p->code[r->start + i], &f->statements[i]);
    r->end_id = p->register_count;
    p->local_bytes += r->frame_bytes = ROUND_UP(r->frame_bytes, 16);
    free(d->ids);
}

static void leave_out_barrier(struct program *p, const char *line)
{
    for (struct instruction *in = p->code; in < p->code + p->length; in++) {
        const char *name = site_name(in->site);
        if (in->opcode->traits & HAS_BARRIERS && has(in, "sync") &&
            ends(name, line) &&
            (same(name, line) || name[strlen(name) - strlen(line) - 1] == '/'))
            in->run = nothing;
    }
}

struct program *decode(struct function *kernel, const char *ignored_barrier)
{
    struct program *p = zeroed(1, sizeof *p);
    struct decoder d = {.program = p};
    p->name = plain_name(kernel->name);
    lay_out(p, kernel);
    p->code = aligned_zeros((p->length + 1) * sizeof *p->code);
    new_register(p, 0); // number 0 stands for the constants
    d.sink = new_register(p, 8);
    constant(&d, 0);
    for (uint32_t i = 0; i < p->routine_count; i++)
        decode_routine(&d, &p->routines[i]);
    free(d.placed);
    if (ignored_barrier)
        leave_out_barrier(p, ignored_barrier);
    place_registers(p);
    study_flow(p);
    study_values(p);
    for (uint32_t i = 0; i < p->length; i++)
        choose_fast_form(&p->code[i]);
    return p;
}
