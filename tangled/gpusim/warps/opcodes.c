// Tangled from the chapter sim-warps; edit that.
#include "gpusim/warps/program.h"
#include <stdio.h>

static const struct opcode *const tables[] = {
    control_opcodes,  access_opcodes,  move_opcodes,    integer_opcodes,
    float_opcodes,    compare_opcodes, convert_opcodes, bit_opcodes,
    meeting_opcodes,  barrier_opcodes, atomic_opcodes,  copy_opcodes,
    mbarrier_opcodes, bulk_opcodes,    mma_opcodes,     wgmma_opcodes};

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

static void note_sources(struct instruction *in)
{
    bool simple = in->count <= 4;
    for (int i = 0; i < in->count; i++)
        simple &= in->op[i].count == 1;
    for (int i = 0; i < 3; i++)
        in->sources[i] = in->op[i + 1].id;
    in->simple = simple;
}

void choose_handler(struct instruction *in)
{
    static const struct opcode unknown = {.name = "", .run = not_simulated};
    in->ftz = has(in, "ftz"), in->relu = has(in, "relu");
    in->sat = has(in, "sat") || has(in, "satfinite");
    in->acquires = has(in, "acquire") || has(in, "acq_rel");
    in->releases = has(in, "release") || has(in, "acq_rel");
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (const struct opcode *row = tables[t]; row->name; row++) {
            if (*row->name != *in->text || in->count < row->operands ||
                !matches(in, row))
                continue;
            in->opcode = row, in->run = row->run, in->flow = row->flow;
            if (row->prepare && !row->prepare(in))
                continue;
            handler *fast = fast_handler(in);
            in->run = fast ? fast : in->run;
            note_sources(in);
            return;
        }
    in->opcode = &unknown, in->run = not_simulated, in->flow = OWN_FLOW;
}
