// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/arithmetic/product.h"
#include "gpusim/memory/unset.h"

static void multiply_fragments(AT_WARP, lanes mask)
{
    const struct type *half = type_named("f16", 3), *const *t = in->type;
    MATRIX(a, t[2] ? t[1] : half, in->m, in->k, 32 * 32);
    MATRIX(b, t[2] ? t[2] : half, in->n, in->k, 32 * 32);
    MATRIX(sums, t[2] ? t[3] : t[1], in->m, in->n, 32 * 32);
    require_whole_warp(w, in, mask);
    gather(w, in, &a, &in->op[1], run_in_factor(a.type));
    gather(w, in, &b, &in->op[2], run_in_factor(b.type));
    gather(w, in, &sums, &in->op[3], 2);
    multiply(w, in, &a, &b, &sums);
    sums.type = t[0];
    scatter(w, in, &sums, &in->op[0]);
}

static bool has_shape(struct instruction *in)
{
    return in->m % 8 == 0 && in->n % 8 == 0 && in->m && in->k &&
           MAX(MAX(in->m, in->n), in->k) <= 32;
}

static bool prepare_product(struct instruction *in)
{
    return has_shape(in) && (in->type[2] ? in->type[3] : in->type[1]) &&
           (in->k > 4 || in->type[1]->bytes >= 4) &&
           (!in->type[2] || in->type[1]->exponent == 0 ||
            in->type[1]->bytes > 1);
}

static void move_fragment(AT_WARP, lanes mask)
{
    char which = in->text[has(in, "load") ? 10 : 11];
    bool loads = which != 'd', sums = which == 'c' || !loads;
    const struct operand *fragment = &in->op[!loads], *address = &in->op[loads];
    struct matrix m = {in->type[0], which == 'b' ? in->n : in->m,
                       sums ? in->n : in->k, NULL, NULL};
    bool across = has(in, "row") != (which == 'b');
    int each = run_in_factor(m.type), bytes = m.type->bytes, row, column;
    uint64_t apart = in->count > 2 ? (uint32_t)get(w, &in->op[2], 0)
                                   : (uint32_t)(across ? m.columns : m.rows);
    require_whole_warp(w, in, mask);
    if ((get(w, address, 0) + address->offset) % 16 && !settings.off[ALIGNMENT])
        fault(w, in, 0,
              "the address of a fragment is misaligned\nit must be a multiple "
              "of 32 bytes");
    for (int r = 0; r < fragment->count; r++) {
        struct payload whole[32], parts[32];
        for (unsigned l = 0; !loads && l < 32; l++)
            pack(w, &fragment->list[r], l, &whole[l], 0, each * bytes);
        for (int e = 0, at = 0; e < each; e++, at += bytes) {
            struct request q;
            begin_request(&q, w, address, in->space, loads ? LOAD : STORE,
                          bytes, mask);
            for (unsigned l = 0; l < 32; l++) {
                place_of(&m, sums ? 2 : each, l, r * each + e, &row, &column);
                q.address[l] +=
                    (across ? row * apart + column : column * apart + row) *
                    bytes;
            }
            if (settings.counting && e == 0)
                count_request(w, &q);
            if (loads)
                read_payloads(w, in, &q, parts);
            for (int l = 0; l < 32; l++)
                loads ? copy_part(&whole[l], at, &parts[l], 0, bytes)
                      : copy_part(&parts[l], 0, &whole[l], at, bytes);
            if (!loads)
                write_payloads(w, in, &q, parts);
        }
        for (unsigned l = 0; loads && l < 32; l++)
            unpack(w, in, l, &fragment->list[r], &whole[l], 0, each * bytes);
    }
    order_lanes(w, mask);
}

static void deal(AT_WARP, const struct operand *o, struct payload *rows,
                 bool to_register)
{
    for (unsigned l = 0; l < 32; l++) {
        struct payload p;
        if (!to_register)
            pack(w, o, l, &p, 0, 4);
        for (size_t e = 0; e < 2; e++) {
            size_t row = l / 4, column = l % 4 * 2UL + e;
            struct payload *line = &rows[in->choice == 0 ? column : row];
            unsigned at = 2 * (in->choice == 0 ? row : column);
            to_register ? copy_part(&p, 2 * e, line, at, 2)
                        : copy_part(line, at, &p, 2 * e, 2);
        }
        if (to_register)
            unpack(w, in, l, o, &p, 0, 4);
    }
}

static void move_blocks(AT_WARP, lanes mask)
{
    bool loads = *in->text == 'l';
    const struct operand *registers = &in->op[!loads];
    int count = MIN(registers->count, 4);
    struct payload rows[32];
    struct request r;
    require_whole_warp(w, in, mask);
    begin_request(&r, w, &in->op[loads], in->space, loads ? LOAD : STORE, 16,
                  ALL_LANES >> (32 - 8 * count));
    if (settings.counting)
        count_request(w, &r);
    if (loads)
        read_payloads(w, in, &r, rows);
    for (ptrdiff_t i = 0; i < count; i++)
        deal(w, in, &registers->list[i], rows + 8 * i, loads);
    if (!loads)
        write_payloads(w, in, &r, rows);
    order_lanes(w, mask);
}

static void transpose(AT_WARP, lanes mask)
{
    struct payload rows[8];
    struct instruction straight = *in;
    straight.choice = -1;
    require_whole_warp(w, in, mask);
    deal(w, &straight, &in->op[1], rows, false);
    deal(w, in, &in->op[0], rows, true);
}

#define WHOLE "sync aligned row col "
#define PLACED WHOLE "global shared shared::cta "
// clang-format off
const struct opcode mma_opcodes[] = {
    {"mma", "fs", 1, 4, .run = meet, WHOLE "satfinite rn",
     .prepare = prepare_product, .finish = multiply_fragments},
    {"wmma.mma", "fs", 1, 4, .run = meet, WHOLE "satfinite rn",
     .prepare = prepare_product, .finish = multiply_fragments},
    {"wmma.load", "fsu", 1, 2, .run = meet, PLACED "a b c",
     .prepare = has_shape, .finish = move_fragment},
    {"wmma.store.d", "fs", 0, 2, .run = meet, PLACED,
     .prepare = has_shape, .finish = move_fragment},
    {"ldmatrix", "b", 1, 2, .run = meet, PLACED "x1 x2 x4", "trans",
     .finish = move_blocks},
    {"stmatrix", "b", 0, 2, .run = meet, PLACED "x1 x2 x4", "trans",
     .finish = move_blocks},
    {"movmatrix", "b", 1, 2, .run = meet, WHOLE, "trans", .finish = transpose},
    {0}};
// clang-format on
