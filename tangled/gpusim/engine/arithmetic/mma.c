// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/matrix.h"

static void multiply_fragments(AT_WARP, lanes mask)
{
    const struct type *const *t = in->type;
    VECTOR char data[3][32 * 32 * 8];
    struct matrix a = {t[1],   in->m, in->k, FACTOR_A, run_in_factor(t[1]),
                       data[0]};
    struct matrix b = {t[2],   in->n, in->k, FACTOR_B, run_in_factor(t[2]),
                       data[1]};
    struct matrix sums = {t[3], in->m, in->n, SUMS, 2, data[2]};
    require_whole_warp(w, in, mask);
    gather(w, in, &a, &in->op[1]), gather(w, in, &b, &in->op[2]);
    gather(w, in, &sums, &in->op[3]);
    multiply(w, in, &a, &b, &sums, true, false);
    scatter(w, in, &sums, &in->op[0]);
}

static bool has_shape(struct instruction *in)
{
    return in->m % 8 == 0 && in->n % 8 == 0 && in->m && in->k &&
           MAX(MAX(in->m, in->n), in->k) <= 32;
}

static bool prepare_product(struct instruction *in)
{
    const struct type **t = in->type;
    if (t[1] && !t[2])
        t[3] = t[1], t[1] = t[2] = type_named("f16", 3);
    return has_shape(in) && t[1] && t[3] && in->k * t[1]->bytes >= 16;
}

static void move_fragment(AT_WARP, lanes mask)
{
    char which = in->text[in->opcode->results ? 10 : 11];
    bool loads = which != 'd', sums = which == 'c' || !loads;
    const struct operand *fragment = &in->op[!loads];
    VECTOR char data[32 * 32 * 8];
    struct matrix m = {in->type[0],
                       which == 'b' ? in->n : in->m,
                       sums ? in->n : in->k,
                       loads ? ARRIVING : LEAVING,
                       sums ? 2 : run_in_factor(in->type[0]),
                       data};
    bool across = has(in, "row") != (which == 'b');
    int bytes = m.type->bytes, length = across ? m.columns : m.rows;
    int each = MIN(16 / bytes, length), pieces = m.rows * m.columns / each;
    uint64_t apart =
        in->count > 2 ? (uint32_t)get(w, &in->op[2], 0) : (uint32_t)length;
    require_whole_warp(w, in, mask);
    if (!loads)
        gather(w, in, &m, fragment);
    for (int done = 0; done < pieces; done += 32) {
        struct request r;
        uint16_t elements[32];
        begin_request(&r, w, in->address, in->space, loads ? LOAD : STORE,
                      each * bytes, first_lanes(MIN(pieces - done, 32)));
        require_multiple(w, in, 0, r.address[0], 16,
                         "the address of a fragment");
        for (int l = 0, line = done * each / length, at = 0; l < 32; l++) {
            r.address[l] += (line * apart + at) * bytes;
            elements[l] =
                across ? line * m.columns + at : at * m.columns + line;
            if ((at += each) == length)
                at = 0, line++;
        }
        ANNOUNCE(w->launch, requested, w, in, &r);
        move_matrix(w, in, &m, &r, elements, across ? 1 : m.columns);
    }
    if (loads)
        scatter(w, in, &m, fragment);
    require_whole_warp(w, in, mask);
}

static bool prepare_move(struct instruction *in)
{
    return has_shape(in) && in->address;
}

static void move_blocks(AT_WARP, lanes mask)
{
    bool loads = in->opcode->results, turned = in->choice == 0;
    const struct operand *registers = &in->op[!loads];
    VECTOR char data[32 * 16];
    struct matrix m = {in->type[0], 8 * registers->count,
                       8,           loads ? ARRIVING : LEAVING,
                       2,           data};
    uint16_t elements[32];
    ALL_32 (l)
        elements[l] = turned ? l / 8 * 64 + l % 8 : 8 * l;
    struct request r;
    require_whole_warp(w, in, mask);
    begin_request(&r, w, in->address, in->space, loads ? LOAD : STORE, 16,
                  first_lanes(m.rows));
    ANNOUNCE(w->launch, requested, w, in, &r);
    if (!loads)
        gather(w, in, &m, registers);
    move_matrix(w, in, &m, &r, elements, turned ? 8 : 1);
    if (loads)
        scatter(w, in, &m, registers);
    require_whole_warp(w, in, mask);
}

static bool prepare_blocks(struct instruction *in)
{
    int count = in->op[!in->opcode->results].count;
    return in->address && in->type[0]->bytes == 2 && count >= 1 && count <= 4;
}

static void transpose(AT_WARP, lanes mask)
{
    uint16_t before[8][8], after[8][8];
    require_whole_warp(w, in, mask);
    gather(w, in,
           &(struct matrix){in->type[0], 8, 8, LEAVING, 2, (char *)before},
           &in->op[1]);
    for (int e = 0; e < 64; e++)
        after[e / 8][e % 8] = before[e % 8][e / 8];
    scatter(w, in,
            &(struct matrix){in->type[0], 8, 8, ARRIVING, 2, (char *)after},
            &in->op[0]);
}

#define WHOLE "sync aligned row col "
#define PLACED WHOLE "global shared shared::cta "
// clang-format off
const struct opcode mma_opcodes[] = {
    {"mma", "fs", 1, 4, MATRICES, meet, WHOLE "satfinite rn",
     .prepare = prepare_product, .finish = multiply_fragments},
    {"wmma.mma", "fs", 1, 4, MATRICES, meet, WHOLE "satfinite rn",
     .prepare = prepare_product, .finish = multiply_fragments},
    {"wmma.load", "fsu", 1, 2, MATRICES, meet, PLACED "a b c",
     .prepare = prepare_move, .finish = move_fragment},
    {"wmma.store.d", "fs", 0, 2, MATRICES, meet, PLACED,
     .prepare = prepare_move, .finish = move_fragment},
    {"ldmatrix", "b", 1, 2, MATRICES, meet, PLACED "x1 x2 x4", "trans",
     prepare_blocks, .finish = move_blocks},
    {"stmatrix", "b", 0, 2, MATRICES, meet, PLACED "x1 x2 x4", "trans",
     prepare_blocks, .finish = move_blocks},
    {"movmatrix", "b", 1, 2, MATRICES, meet, WHOLE, "trans",
     .finish = transpose},
    {0}};
// clang-format on
