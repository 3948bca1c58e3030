// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"

// clang-format off
static const struct rule {
    const char *names, *type;
    float integers, floats, doubles, specials, in_a_row;
} rules[] = {
    {"label mov cvta ret exit prefetch", "",   0,    0,  0, 0, 0},
    {"div sqrt rcp",                     "f64", 4,   2,  8, 1, 8},
    {"rsqrt",                            "f64", 2,   0,  5, 1, 5},
    {"add sub mul fma mad min max setp", "f64", 0,   0,  1, 0, 1},
    {"abs neg",                          "f",  0,    0,  0, 0, 0},
    {"sin cos ex2 lg2 rsqrt tanh",       "f",  0,    1,  0, 1, 1},
    {"div sqrt rcp",                     "approx", 0, 1, 0, 1, 1},
    {"div sqrt rcp",                     "f",  3,    5,  0, 1, 8},
    {"add sub mul fma mad",              "f",  0,    1,  0, 0, 1},
    {"div rem",                          "64", 30,   30, 0, 3, 40},
    {"div rem",                          "",   8,    8,  0, 2, 14},
    {"cvt",                              "f",  0,    0,  0, 1, 0},
    {"popc clz bfind brev",              "",   0,    0,  0, 1, 0},
    {"cvt",                              "",   0.25, 0,  0, 0, 0},
    {"mul mad",                          "64", 0,    6,  0, 0, 2},
    {"mul mad dp4a dp2a",                "",   0,    2,  0, 0, 1},
    {"add sub shl",                      "",   0.4,  0.4, 0, 0, 1},
    {"and or xor not",                   "",   0.7,  0,  0, 0, 1},
    {"setp selp min max abs neg shr shf bfe bfi prmt lop3 set slct", "",
                                               1,    0,  0, 0, 1}};
// clang-format on

static bool is_one_of(const struct instruction *in, const char *names)
{
    return position(in->text, strcspn(in->text, "."), names) >= 0;
}

static bool has_type(const struct instruction *in, const char *type)
{
    bool floats = false;
    for (int i = 0; i < 2; i++)
        floats |= in->type[i] && in->type[i]->family == 'f';
    return same(type, "f")    ? floats
           : same(type, "64") ? in->type[0] && in->type[0]->bytes == 8
                              : !*type || has(in, type);
}

static void cost_arithmetic(struct cost *c, const struct instruction *in,
                            const struct rule *r, const struct rates *card)
{
    c->cycles[ISSUE] = r->integers + r->floats + r->doubles + r->specials;
    c->cycles[INTEGERS] = 2 * r->integers;
    c->cycles[FLOATS] = r->floats * 128 / card->floats;
    c->cycles[DOUBLES] = r->doubles * 128 / card->doubles;
    c->cycles[SPECIALS] = 8 * r->specials;
    if (is_one_of(in, "mul mad dp4a dp2a") && !has_type(in, "f"))
        c->cycles[ISSUE] /= 2;
    c->latency = r->in_a_row * (r->doubles ? DOUBLE_WAIT : ARITHMETIC_WAIT) +
                 r->specials * SPECIAL_WAIT;
    if (has_type(in, "f") && is_one_of(in, "add sub mul fma mad"))
        c->flops =
            (float)in->type[0]->parts * (is_one_of(in, "fma mad") ? 2 : 1);
}

static void cost_product(struct cost *c, const struct instruction *in,
                         const struct rates *card)
{
    float products = (float)(MIN(in->m, 32) * in->n * in->k);
    products /= begins(in->text, "wgmma") ? 2 : 1; // a warp has 16 of the 64
    int bytes = in->type[2] ? in->type[1]->bytes : 2;
    float rate =
        bytes == 8 ? 2 * card->doubles : 2 * card->halves / (float)bytes;
    c->in_background = begins(in->text, "wgmma");
    c->cycles[TENSORS] =
        4 * products / rate / (c->in_background ? 1 : card->by_warps);
    if (c->in_background) // the group's wavefronts, shared by its four warps
        c->cycles[L1_PIPE] =
            (float)(in->n + (in->op[1].count > 1 ? 0 : 64)) * 32 / 128;
    c->latency = c->cycles[TENSORS] + SPECIAL_WAIT;
    c->flops = 2 * products / 32;
}

static void cost_one(struct cost *c, const struct instruction *in,
                     const struct program *program, const struct rates *card)
{
    const struct rule *r = rules, *end = rules + COUNT_OF(rules);
    while (r < end && !(is_one_of(in, r->names) && has_type(in, r->type)))
        r++;
    bool absent = in->space == PARAMETER && is_one_of(in, "ld st");
    c->cycles[ISSUE] = absent ? 0 : 1,
    c->latency = absent ? 0 : ARITHMETIC_WAIT;
    if (r < end)
        cost_arithmetic(c, in, r, card);
    if (strstr(in->text, "mma") && in->k && !is_one_of(in, "ldmatrix") &&
        !has(in, "load") && !has(in, "store"))
        cost_product(c, in, card);
    if (is_one_of(in, "shfl redux match"))
        c->cycles[L1_PIPE] = 4, c->latency = SHUFFLE_WAIT;
    // say how it orders its neighbours
    c->meets =
        is_one_of(in, "bar barrier") && !has(in, "warp") && !has(in, "arrive");
    c->polls = has(in, "try_wait") || has(in, "test_wait");
    c->branches = is_one_of(in, "bra");
    bool hops =
        c->branches && in->target - (uint32_t)(in - program->code) - 1 <= 12;
    c->jumps = c->meets || has(in, "wait_all") || has(in, "wait_group") ||
               (!hops && is_one_of(in, "bra brx call membar fence"));
    c->stores = !absent && is_one_of(in, "st atom red");
    c->loads = !absent && is_one_of(in, "ld atom") && !has(in, "nc");
    c->cycles[L1_PIPE] += c->meets ? 8 : 0;
    c->past_l1 = has(in, "cg") || has(in, "cv");
    if (c->jumps)
        c->latency = c->meets ? BARRIER_WAIT
                     : is_one_of(in, "membar fence") &&
                             (has(in, "gl") || has(in, "gpu") || has(in, "sys"))
                         ? FENCE_WAIT
                         : JUMP_WAIT;
    for (int p = 0; p < L1_PIPE; p++)
        c->busy =
            MAX(c->busy, p == TENSORS && c->in_background ? 0 : c->cycles[p]);
}

static bool is_word_load(const struct instruction *in)
{
    return begins(in->text, "ld.shared") && in->use == LOAD && !in->guarded &&
           in->op->count == 1 && in->type[0]->bytes == 4;
}

static void find_merges(struct cost *costs, const struct instruction *code,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct operand *mine = &code[i].op[1];
        unsigned words = 0;
        for (size_t j = 0; j < count && is_word_load(&code[i]); j++) {
            const struct operand *other = &code[j].op[1];
            if (is_word_load(&code[j]) && other->id == mine->id &&
                other->at == mine->at &&
                other->offset >> 4 == mine->offset >> 4)
                words |= 1U << (other->offset >> 2 & 3);
        }
        costs[i].merges = words == 15;
    }
}

static void list_registers(struct cost *c, const struct instruction *in)
{
    for (int i = 0; i < in->count; i++) {
        for (int part = 0; part < in->op[i].count; part++)
            if (in->op[i].list[part].id > 1)
                APPEND(c->registers, c->count) = in->op[i].list[part].id;
        c->results = i < in->opcode->results ? c->count : c->results;
    }
    if (in->guarded)
        APPEND(c->registers, c->count) = in->guard.id;
}

struct cost *costs_of(const struct program *p, const struct card *card)
{
    struct cost *costs = zeroed(p->length, sizeof *costs);
    for (uint32_t i = 0, first = 0; i < p->length; i++) {
        const struct instruction *in = &p->code[i];
        cost_one(&costs[i], in, p, rates(card));
        list_registers(&costs[i], in);
        if (costs[i].jumps || (costs[i].stores && in->space != GLOBAL) ||
            i + 1 == p->length) {
            find_merges(costs + first, p->code + first, i + 1 - first);
            first = i + 1;
        }
    }
    return costs;
}
