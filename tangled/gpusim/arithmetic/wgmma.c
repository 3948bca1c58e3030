// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/arithmetic/product.h"
#include "gpusim/memory/copies.h"
#include "gpusim/memory/unset.h"

static uint64_t piece_address(uint64_t descriptor, bool transposed,
                              uint64_t line, uint64_t byte)
{
    static const unsigned widths[] = {16, 128, 64, 32};
    uint64_t start = (descriptor & 0x3fff) << 4,
             width = widths[descriptor >> 62];
    uint64_t along = (descriptor >> 16 & 0x3fff) << 4,
             down = (descriptor >> 32 & 0x3fff) << 4;
    if (transposed && width == 16) {
        uint64_t kept = along;
        along = down, down = kept;
    }
    uint64_t place = start + line / 8 * down + line % 8 * width +
                     byte / width * along + byte % width;
    return window(SHARED) + swizzled(place, width);
}

static void read_matrix(AT_WARP, struct matrix *m, uint64_t descriptor,
                        int first_row, bool transposed)
{
    int bytes = m->type->bytes, each = 16 / bytes,
        pieces = m->rows * m->columns / each;
    int lines = transposed ? m->columns : m->rows;
    for (int done = 0; done < pieces; done += 32) {
        struct payload payloads[32];
        struct request r = {LOAD, 16, 16,
                            .left = ALL_LANES >> MAX(done + 32 - pieces, 0)};
        lanes mask = r.left;
        EACH_LANE (l, mask) {
            int line = (done + (int)l) % lines,
                start = (done + (int)l) / lines * each;
            r.address[l] = piece_address(
                descriptor, transposed, line + (transposed ? 0 : first_row),
                (uint64_t)(start + (transposed ? first_row : 0)) * bytes);
        }
        read_payloads(w, in, &r, payloads);
        EACH_LANE (l, mask) {
            int line = (done + (int)l) % lines,
                start = (done + (int)l) / lines * each;
            for (int e = 0; e < each; e++)
                set_element(m, transposed ? start + e : line,
                            transposed ? line : start + e, &payloads[l],
                            e * bytes);
        }
    }
}

static void multiply_group(AT_WARP, lanes mask)
{
    const struct operand *o = in->op;
    bool in_registers = o[1].count > 1;
    MATRIX(a, in->type[1], 16, in->k, 16 * 32);
    MATRIX(b, in->type[2], in->n, in->k, 256 * 32);
    MATRIX(sums, in->type[0], 16, in->n, 16 * 256);
    require_whole_warp(w, in, mask);
    if (in_registers)
        gather(w, in, &a, &o[1], run_in_factor(a.type));
    else
        read_matrix(w, in, &a, get(w, &o[1], 0), (int)w->index % 4 * 16,
                    get(w, &o[6], 0));
    read_matrix(w, in, &b, get(w, &o[2], 0), 0,
                get(w, &o[in_registers ? 6 : 7], 0));
    bool negated = (int32_t)(get(w, &o[4], 0) ^ get(w, &o[5], 0)) < 0;
    for (int i = 0; negated && i < 16 * in->k; i++)
        a.values[i] *= -1; // NOLINT(clang-analyzer-core.*): all are set
    if (get(w, &o[3], 0)) {
        gather(w, in, &sums, o, 2);
    } else {
        memset(sums.values, 0, sizeof(double) * 16 * in->n);
        memset(sums.origins, SET, 16UL * in->n);
    }
    multiply(w, in, &a, &b, &sums);
    scatter(w, in, &sums, o);
}

static bool prepare(struct instruction *in)
{
    return in->type[2] && in->m == 64 && in->n <= 256 && in->n % 8 == 0 &&
           in->k * in->type[1]->bytes == 32 &&
           in->type[1]->bytes == in->type[2]->bytes &&
           (in->type[1]->bytes > 1 || !in->type[1]->exponent);
}

// clang-format off
const struct opcode wgmma_opcodes[] = {
    {"wgmma.mma_async", "fs", 1, 4, .run = meet, "sync aligned satfinite",
     .prepare = prepare, .finish = multiply_group},
    {"wgmma.fence", .run = rejoin, "sync aligned"},
    {"wgmma.commit_group", .run = rejoin, "sync aligned"},
    {"wgmma.wait_group", .run = meet_warpgroup, "sync aligned"},
    {0}};
// clang-format on
