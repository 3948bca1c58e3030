// Tangled from the chapter sparse; edit that.
#include "sparse/matrices.h"
#include "basics/random.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static pair_function on_grid, nearby, anywhere, kronecker, with_hubs;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in order of use
static const struct recipe {
    const char *name;
    pair_function *pair;
    double length;  // of an average row, before any blocks
    int dimensions; // of a grid
    bool corners;   // it has neighbours along diagonals too
    double dropped; // the chance that two neighbours are not joined
    bool hollow;    // the matrix has nothing on its diagonal
    int block;      // each entry becomes a square of this side
    bool scrambled;
} recipes[] = {
    {"stencil-5", on_grid, 5, .dimensions = 2},
    {"stencil-7", on_grid, 7, .dimensions = 3},
    {"stencil-27", on_grid, 27, 3, .corners = true},
    {"blocks-3", on_grid, 14, 3, true, 0.5, .block = 3},
    {"blocks-6", on_grid, 7, 2, true, 0.25, .block = 6},
    {"mesh", on_grid, 14, 3, true, .dropped = 0.5},
    {"road", on_grid, 2.6, 2, .dropped = 0.35, .hollow = true},
    {"banded", nearby, .length = 64},
    {"uniform-4", anywhere, .length = 4},
    {"uniform-16", anywhere, .length = 16},
    {"power-law", kronecker, 32, .scrambled = true},
    {"power-law-sorted", kronecker, .length = 32},
    {"huge-rows", with_hubs, .length = 8},
};

struct shape {
    const struct recipe *recipe;
    uint64_t key;
    size_t rows, side; // the side of a grid
    int scale;         // of a power law, which has 2^scale rows
};

static bool on_grid(const void *context, size_t e, int32_t ends[2])
{
    const struct shape *s = context;
    const struct recipe *r = s->recipe;
    uint32_t point = r->dimensions == 3 ? e / 14 : e / 5, side = s->side;
    int way = 13 + (int)(r->dimensions == 3 ? e % 14 : e % 5);
    int dx = way % 3 - 1, dy = way / 3 % 3 - 1, dz = way / 9 - 1;
    int moves = abs(dx) + abs(dy) + abs(dz);
    if (moves == 0 ? r->hollow
                   : (moves > 1 && !r->corners) ||
                         (double)random_at(s->key, e) < r->dropped * 0x1p64)
        return false;
    uint32_t x = point % side + dx, y = point / side % side + dy;
    uint32_t z = point / side / side + dz;
    ends[0] = (int32_t)point, ends[1] = (int32_t)((z * side + y) * side + x);
    return x < side && y < side && z < side;
}

static bool anywhere(const void *context, size_t e, int32_t ends[2])
{
    const struct shape *s = context;
    uint64_t bits = random_at(s->key, e);
    ends[0] = (int32_t)((bits >> 32) * s->rows >> 32);
    ends[1] = (int32_t)((uint32_t)bits * s->rows >> 32);
    return true;
}

// The second end is within 4096 rows of the first.
static bool nearby(const void *context, size_t e, int32_t ends[2])
{
    const struct shape *s = context;
    size_t row = (size_t)(2.0 * e / s->recipe->length);
    size_t other = row + random_at(s->key, e) % smaller(4096, s->rows / 4 + 1);
    ends[0] = (int32_t)row, ends[1] = (int32_t)other;
    return other < s->rows;
}

// Every fourth pair goes to one of four rows.
static bool with_hubs(const void *context, size_t e, int32_t ends[2])
{
    const struct shape *s = context;
    bool inside = nearby(s, e, ends);
    if (e % 4 == 0)
        ends[1] = (int32_t)((random_at(~s->key, e) % 4 * 2 + 1) * s->rows / 8);
    return inside;
}

static bool kronecker(const void *context, size_t e, int32_t ends[2])
{
    const struct shape *s = context;
    uint64_t bits = 0, end[2] = {0, 0};
    for (int level = 0; level < s->scale; level++, bits >>= 16) {
        bits = level % 4 ? bits : random_at(s->key, 8 * e + level / 4);
        uint32_t draw = (uint16_t)bits * 100U >> 16;
        int quarter = (draw >= 57) + (draw >= 76) + (draw >= 95);
        end[0] = 2 * end[0] + quarter / 2, end[1] = 2 * end[1] + quarter % 2;
    }
    for (int side = 0; side < 2; side++) {
        for (int round = 0; round < 2 && s->recipe->scrambled; round++) {
            end[side] = (end[side] * 0x9e3779b1U + 12345) & (s->rows - 1);
            end[side] ^= end[side] >> (s->scale / 2 + 1);
        }
        ends[side] = (int32_t)end[side];
    }
    return true;
}

static struct pattern in_blocks(struct pattern p, int side)
{
    struct pattern big = {p.rows * side, p.rows * side,
                          .entries = p.entries * side * side};
    big.start = allocate(big.rows + 1, 4),
    big.column = allocate(big.entries, 4);
#pragma omp parallel for
    for (size_t i = 0; i < big.rows; i++) {
        int32_t first = p.start[i / side];
        int32_t length = side * (p.start[i / side + 1] - first);
        big.start[i] = first * side * side + (int32_t)(i % side) * length;
        for (int32_t k = 0; k < length; k++)
            big.column[big.start[i] + k] =
                p.column[first + k / side] * side + k % side;
    }
    big.start[big.rows] = (int32_t)big.entries;
    free_pattern(&p);
    return big;
}

struct pattern make_pattern(const char *name, size_t entries, uint64_t seed)
{
    const struct recipe *r = recipes;
    while (strcmp(r->name, name) != 0)
        r++;
    int block = r->block ? r->block : 1;
    double rows = fmax(1, (double)entries / r->length / block / block);
    struct shape s = {r, scramble(seed), .rows = (size_t)rows};
    if (r->pair == kronecker)
        s.scale = (int)lround(log2(rows)), s.rows = (size_t)1 << s.scale;
    size_t pairs = entries / 2;
    if (r->pair == on_grid) {
        s.side = lround(pow(rows, 1.0 / r->dimensions));
        s.rows = s.side * s.side * (r->dimensions == 3 ? s.side : 1);
        pairs = s.rows * (r->dimensions == 3 ? 14 : 5);
    }
    struct pattern p = pattern_of_pairs(s.rows, pairs, r->pair, &s);
    return block > 1 ? in_blocks(p, block) : p;
}
