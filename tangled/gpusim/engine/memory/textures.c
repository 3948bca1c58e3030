// Tangled from the chapter sim-memory; edit that.
#include "gpusim/engine/arithmetic/formats.h"
#include "gpusim/engine/texture.h"
#include <math.h>

enum { ONE_D, TWO_D, THREE_D, LAYERS_1D, LAYERS_2D };
#define GEOMETRIES "1d 2d 3d a1d a2d"
static const int axes[] = {1, 2, 3, 1, 2};

static const struct texture *next_texture(AT_WARP, lanes mask, lanes *some)
{
    const uint64_t *handles = longs(w, in->address);
    uint64_t handle = handles[FIRST_LANE(mask)];
    const struct texture *t = w->launch->services->texture(w->launch, handle);
    bool surface = *in->text == 's';
    if (!t || t->is_surface != surface)
        fault(w, in, FIRST_LANE(mask),
              "its %s object was never created, or has been destroyed",
              surface ? "surface" : "texture");
    *some = mask & WHERE(l, handles[l] == handle);
    return t;
}

static unsigned texel_bytes(const struct texture *t)
{
    return t->type->bytes * t->channels;
}

static uint64_t row_address(const struct texture *t, int64_t y, int64_t z)
{
    return t->address + (z * t->size[1] + y) * t->pitch;
}

struct axis {
    int64_t texel[2]; // -1 for the border
    double weight[2];
};

static int64_t past_edge(int64_t i, int64_t size, enum edge edge)
{
    int64_t turn = (i % (2 * size) + 2 * size) % (2 * size);
    return i >= 0 && i < size   ? i
           : edge == WRAP_ROUND ? turn % size
           : edge == MIRROR     ? MIN(turn, 2 * size - 1 - turn)
           : edge == BORDER     ? -1
                                : MIN(MAX(i, 0), size - 1);
}

static struct axis axis_of(AT_LANE, const struct texture *t, int d, bool blends)
{
    bool layered = in->choice >= LAYERS_1D;
    const struct operand *given = in->address->list + 1;
    if (d == 1 && axes[in->choice] == 1 &&
        blends) // a line is a plane, read at y = 0
        return (struct axis){{past_edge(-1, 1, t->edges[1]), 0}, {0.5, 0.5}};
    if (d >= axes[in->choice]) {
        uint32_t layer = layered && d == 2 ? get(w, given, lane) : 0;
        return (struct axis){{MIN(layer, t->size[d] - 1)}, {1}};
    }
    uint32_t bits = get(w, given + layered + d, lane);
    if (in->type[1]->family != 'f')
        return (struct axis){{bits < t->size[d] ? (int64_t)bits : -1}, {1}};
    double x =
        widen(in->type[1], bits) * (t->unit_coordinates ? t->size[d] : 1);
    x = isnan(x) ? 0 : MIN(MAX(x, -0x1p40), 0x1p40);
    x = blends ? floor((x - 0.5) * 256 + 0.5) / 256 : floor(x);
    int64_t i = (int64_t)floor(x);
    return (struct axis){{past_edge(i, t->size[d], t->edges[d]),
                          past_edge(i + 1, t->size[d], t->edges[d])},
                         {1 - (x - floor(x)), x - floor(x)}};
}

static uint32_t channel_of(const struct texture *t, const char *texel, int c)
{
    uint64_t bits = 0;
    if (c < t->channels)
        memcpy(&bits, texel + (size_t)c * t->type->bytes, t->type->bytes);
    const struct type *real = type_named("f32", 3);
    if (t->type->family == 'f')
        return t->type == real
                   ? bits
                   : narrow(real, widen(t->type, bits), NEAREST, false);
    double whole = (double)(int64_t)extend(t->type, bits);
    double most =
        (double)((1ULL << (8 * t->type->bytes - (t->type->family == 's'))) - 1);
    return t->unit_values ? narrow(real, MAX(whole / most, -1), NEAREST, false)
                          : extend(t->type, bits);
}

// Gives the four channels of each lane's texel at one corner.
static void read_corner(AT_WARP, const struct texture *t, struct axis (*at)[3],
                        int corner, lanes mask, uint32_t (*channels)[4])
{
    struct request r;
    char rows[32][16];
    blank_request(&r, LOAD, texel_bytes(t), BLENDED);
    r.space = GLOBAL, r.registers = in->op;
    EACH_LANE (l, mask) {
        int64_t x = at[l][0].texel[corner & 1],
                y = at[l][1].texel[corner >> 1 & 1],
                z = at[l][2].texel[corner >> 2];
        r.address[l] = row_address(t, y, z) + x * r.bytes;
        r.left |= (lanes)((x | y | z) >= 0) << l;
    }
    lanes inside = r.left;
    ANNOUNCE(w->launch, requested, w, in, &r);
    read_rows(w, in, &r, rows, sizeof *rows);
    EACH_LANE (l, mask)
        for (int c = 0; c < 4; c++)
            channels[l][c] =
                inside >> l & 1 ? channel_of(t, rows[l], c) : t->border[c];
}

static void blend(AT_WARP, const struct texture *t, struct axis (*at)[3],
                  lanes mask, uint32_t (*results)[4])
{
    double sums[32][4] = {0}, weights[32];
    uint32_t channels[32][4];
    for (int corner = 0; corner < 1 << MAX(axes[in->choice], 2); corner++) {
        lanes wanted = 0;
        EACH_LANE (l, mask) {
            weights[l] = at[l][0].weight[corner & 1] *
                         at[l][1].weight[corner >> 1 & 1] *
                         at[l][2].weight[corner >> 2];
            wanted |= (lanes)(weights[l] > 0) << l;
        }
        read_corner(w, in, t, at, corner, wanted, channels);
        EACH_LANE (l, wanted)
            for (int c = 0; c < 4; c++)
                sums[l][c] += weights[l] * widen(in->type[0], channels[l][c]);
    }
    EACH_LANE (l, mask)
        for (int c = 0; c < 4; c++)
            results[l][c] = narrow(in->type[0], sums[l][c], NEAREST, false);
}

static void fetch(AT_WARP, lanes mask)
{
    static const int gathered[] = {2, 3, 1, 0};
    for (lanes some; mask; mask &= ~some) {
        const struct texture *t = next_texture(w, in, mask, &some);
        bool gathers = in->variant >= 0, blends = t->blends && !gathers;
        struct axis at[32][3];
        uint32_t results[32][4], channels[32][4];
        EACH_LANE (l, some)
            for (int d = 0; d < 3; d++)
                at[l][d] = axis_of(w, in, l, t, d, blends || gathers);
        if (blends)
            blend(w, in, t, at, some, results);
        else if (!gathers)
            read_corner(w, in, t, at, 0, some, results);
        for (int c = 0; gathers && c < 4; c++) {
            read_corner(w, in, t, at, gathered[c], some, channels);
            EACH_LANE (l, some)
                results[l][c] = channels[l][in->variant];
        }
        EACH_LANE (l, some)
            for (int c = 0; c < 4; c++)
                put(w, &in->op->list[c], l, results[l][c]);
    }
}

static bool is_placed(const struct instruction *in)
{
    return in->choice >= 0 && in->address && in->address->bytes == 8 &&
           in->address->count > axes[in->choice] + (in->choice >= LAYERS_1D);
}

static bool prepare_fetch(struct instruction *in)
{
    in->variant =
        begins(in->text, "tld4.") ? position(in->text + 5, 1, "r g b a") : -1;
    in->read_only = true;
    int more = has(in, "level") ? 1 : has(in, "grad") ? 2 : 0;
    return is_placed(in) && in->type[1] && in->type[0]->bytes == 4 &&
           in->op->count == 4 && in->count == 2 + more;
}

static bool find_place(AT_LANE, const struct texture *t, struct request *r)
{
    bool layered = in->choice >= LAYERS_1D;
    const struct operand *given = in->address->list + 1;
    int64_t at[3] = {0, 0, layered ? (uint32_t)get(w, given, lane) : 0};
    int64_t last[] = {(int64_t)t->size[0] * texel_bytes(t) - r->bytes,
                      t->size[1] - 1, t->size[2] - 1};
    for (int d = 0; d < 3; d++) {
        if (d < axes[in->choice])
            at[d] = (int32_t)get(w, given + layered + d, lane);
        if ((at[d] < 0 || at[d] > last[d]) && has(in, "trap"))
            fault(w, in, lane,
                  "%s at %c = %jd is outside its surface, where the last is "
                  "%jd\ntest the coordinates; x is in bytes",
                  verb(r->use), 'x' + d, (intmax_t)at[d], (intmax_t)last[d]);
        if ((at[d] < 0 || at[d] > last[d]) && has(in, "zero"))
            return false;
        at[d] = MIN(MAX(at[d], 0), last[d]);
    }
    r->address[lane] = row_address(t, at[1], at[2]) + at[0];
    return true;
}

static void use_surface(AT_WARP, lanes mask)
{
    bool loads = in->use == LOAD;
    const struct operand *values = &in->op[!loads];
    size_t each = in->type[0]->bytes;
    for (lanes some; mask; mask &= ~some) {
        const struct texture *t = next_texture(w, in, mask, &some);
        char rows[32][16] = {0};
        struct request r;
        blank_request(&r, in->use, each * values->count, IN_REGISTERS);
        r.space = GLOBAL, r.registers = values;
        EACH_LANE (l, some) {
            r.left |= (lanes)find_place(w, in, l, t, &r) << l;
            for (int i = 0; !loads && i < values->count; i++)
                memcpy(rows[l] + i * each,
                       &(uint64_t){get(w, &values->list[i], l)}, each);
        }
        ANNOUNCE(w->launch, requested, w, in, &r);
        loads ? read_rows(w, in, &r, rows, 16)
              : write_rows(w, in, &r, rows, 16);
        EACH_LANE (l, loads ? some : 0)
            for (int i = 0; i < values->count; i++) {
                uint64_t value = 0;
                memcpy(&value, rows[l] + i * each, each);
                put(w, &values->list[i], l, value);
            }
    }
}

static bool prepare_surface(struct instruction *in)
{
    in->use = in->opcode->results ? LOAD : STORE;
    int bytes = in->type[0]->bytes * in->op[in->use == STORE].count;
    return is_placed(in) && in->type[0]->bytes <= 8 && bytes && bytes <= 16;
}

#define BYTES "v2 v4 trap clamp zero ca cg cs cv wb wt"
// clang-format off
const struct opcode texture_opcodes[] = {
    {"tex", "usf", 1, 2, .run = fetch, "v4 base level grad", GEOMETRIES,
     prepare_fetch},
    {"tld4", "usf", 1, 2, .run = fetch, "v4 r g b a", GEOMETRIES,
     prepare_fetch},
    {"suld.b", "b", 1, 2, .run = use_surface, BYTES, GEOMETRIES,
     prepare_surface},
    {"sust.b", "b", 0, 2, .run = use_surface, BYTES, GEOMETRIES,
     prepare_surface},
    {0}};
// clang-format on
