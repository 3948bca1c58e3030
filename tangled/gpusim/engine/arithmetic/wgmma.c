// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/copies.h"
#include "gpusim/engine/matrix.h"

static uint64_t piece_address(uint64_t descriptor, bool transposed,
                              uint64_t line, uint64_t byte)
{
    static const unsigned shifts[] = {4, 7, 6, 5};
    uint64_t start = (descriptor & 0x3fff) << 4,
             shift = shifts[descriptor >> 62];
    uint64_t along = (descriptor >> 16 & 0x3fff) << 4,
             down = (descriptor >> 32 & 0x3fff) << 4, width = 1 << shift;
    if (transposed && width == 16) {
        uint64_t kept = along;
        along = down, down = kept;
    }
    uint64_t place = start + line / 8 * down + line % 8 * width +
                     (byte >> shift) * along + (byte & (width - 1));
    return window(SHARED) + swizzled(place, width);
}

static void read_matrix(AT_WARP, const struct matrix *m, uint64_t descriptor,
                        int first_row, bool transposed)
{
    static const struct background background = {PRODUCTS, true, -1};
    int bytes = m->type->bytes, each = 16 / bytes;
    int pieces = m->rows * m->columns / each;
    int length = transposed ? m->rows : m->columns;
    for (int done = 0, line = 0, at = 0; done < pieces; done += 32) {
        struct request r;
        uint16_t elements[32];
        blank_request(&r, LOAD, 16, IN_MATRIX);
        r.left = first_lanes(MIN(pieces - done, 32)),
        r.background = &background;
        EACH_LANE (l, r.left) {
            r.address[l] = piece_address(
                descriptor, transposed, line + (transposed ? 0 : first_row),
                (uint64_t)(at + (transposed ? first_row : 0)) * bytes);
            elements[l] =
                transposed ? at * m->columns + line : line * m->columns + at;
            if ((at += each) == length)
                at = 0, line++;
        }
        move_matrix(w, in, m, &r, elements, transposed ? m->columns : 1);
    }
}

static void multiply_group(AT_WARP, lanes mask)
{
    const struct operand *o = in->op;
    const struct type *const *t = in->type;
    bool in_registers = o[1].count > 1, added = get(w, &o[3], 0);
    VECTOR char of_a[16 * 32], of_b[256 * 32], of_sums[16 * 256 * 4];
    struct matrix a = {t[1], 16, in->k, FACTOR_A, run_in_factor(t[1]), of_a};
    struct matrix b = {t[2], in->n, in->k, FACTOR_B, 1, of_b};
    struct matrix sums = {t[0], 16, in->n, SUMS, 2, of_sums};
    require_whole_warp(w, in, mask);
    if (in_registers)
        gather(w, in, &a, &o[1]);
    else
        read_matrix(w, in, &a, get(w, &o[1], 0), (int)w->index % 4 * 16,
                    get(w, &o[6], 0));
    read_matrix(w, in, &b, get(w, &o[2], 0), 0,
                get(w, &o[in_registers ? 6 : 7], 0));
    if (added)
        gather(w, in, &sums, o);
    multiply(w, in, &a, &b, &sums, added,
             (int32_t)(get(w, &o[4], 0) ^ get(w, &o[5], 0)) < 0);
    scatter(w, in, &sums, o);
}

static void commit(AT_WARP, lanes mask)
{
    ANNOUNCE(w->launch, committed, w, in, mask, PRODUCTS);
}

static bool prepare(struct instruction *in)
{
    return in->type[2] && in->m == 64 && in->n <= 256 && in->n % 8 == 0 &&
           in->k * in->type[1]->bytes == 32 && in->type[0]->bytes <= 4 &&
           in->type[1]->bytes == in->type[2]->bytes;
}

// clang-format off
const struct opcode wgmma_opcodes[] = {
    {"wgmma.mma_async", "fs", 1, 4, MATRICES, meet, "sync aligned satfinite",
     .prepare = prepare, .finish = multiply_group, HAS_ASYNC},
    {"wgmma.fence", .run = nothing, "sync aligned"},
    {"wgmma.commit_group", .run = commit, "sync aligned"},
    {"wgmma.wait_group", .operands = 1, .run = meet_warpgroup, "sync aligned"},
    {0}};
// clang-format on
