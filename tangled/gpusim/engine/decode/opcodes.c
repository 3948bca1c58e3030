// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/program.h"
#include <stdio.h>

static const struct opcode *const tables[] = {
    control_opcodes,  access_opcodes,  move_opcodes,    integer_opcodes,
    float_opcodes,    compare_opcodes, convert_opcodes, bit_opcodes,
    meeting_opcodes,  barrier_opcodes, atomic_opcodes,  copy_opcodes,
    mbarrier_opcodes, bulk_opcodes,    mma_opcodes,     wgmma_opcodes,
    texture_opcodes,  map_opcodes};

bool has(const struct instruction *in, const char *modifier)
{
    size_t length = strlen(modifier);
    for (const char *c = in->text; (c = strchr(c, '.'));)
        if (strncmp(++c, modifier, length) == 0 && strchr(".", c[length]))
            return true;
    return false;
}

static bool take_shape(struct instruction *in, const char *word)
{
    char *end = (char *)word;
    int *sides[] = {&in->m, &in->n, &in->k};
    for (int i = 0; i < 3 && *end == "mnk"[i]; i++)
        *sides[i] = (int)(strtoul(end + 1, &end, 10) % 512);
    return in->n && strchr(".", *end);
}

static bool matches(struct instruction *in, const struct opcode *row)
{
    const char *word = in->text + strlen(row->name);
    if (!begins(in->text, row->name) || !strchr(".", *word))
        return false;
    size_t types = 0, length;
    for (in->choice = -1; *word++; word += length) {
        length = strcspn(word, ".");
        const struct type *type = type_named(word, length);
        int choice = position(word, length, row->choices);
        int rounding =
            position(word, length, "rn rz rm rp rna rni rzi rmi rpi");
        if (rounding >= 0)
            in->rounding = rounding % 5, in->whole = rounding >= 5;
        if (type && types < COUNT_OF(in->type))
            in->type[types++] = type;
        else if (choice >= 0)
            in->choice = in->choice < 0 ? choice : in->choice;
        else if (position(word, length, row->modifiers) < 0 &&
                 !begins(word, "L1::") && !begins(word, "L2::") &&
                 !(*word == 'm' && take_shape(in, word)))
            return false;
    }
    return !row->families ||
           (types && strchr(row->families, in->type[0]->family));
}

static enum scope scope_of(const struct instruction *in)
{
    return has(in, "cta")                          ? IN_BLOCK
           : has(in, "cluster")                    ? IN_CLUSTER
           : has(in, "sys") || has(in, "volatile") ? IN_SYSTEM
                                                   : IN_GPU;
}

void choose_handler(struct instruction *in)
{
    static const struct opcode unknown = {.name = "", .run = not_simulated};
    in->ftz = has(in, "ftz"), in->relu = has(in, "relu");
    in->sat = has(in, "sat") || has(in, "satfinite");
    in->acquires = has(in, "acquire") || has(in, "acq_rel");
    in->releases = has(in, "release") || has(in, "acq_rel");
    in->scope = scope_of(in);
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (const struct opcode *row = tables[t]; row->name; row++) {
            if (*row->name != *in->text || in->count < row->operands ||
                !matches(in, row))
                continue;
            in->opcode = row, in->run = row->run, in->flow = row->flow;
            if (!row->prepare || row->prepare(in))
                return;
        }
    in->opcode = &unknown, in->run = not_simulated, in->flow = OWN_FLOW;
}
