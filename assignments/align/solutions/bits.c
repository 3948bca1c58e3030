#include "solve.h"
#include <stdlib.h>

enum { LANES = 4 }; // pairs that are taken together
typedef uint64_t word __attribute__((vector_size(8 * LANES), aligned(8)));

// For 64 cells of a column: the two bits of their letters, and whether each is one
// more, or one less, than the cell above it.
struct block {
    word low, high, rises, falls;
};

// Moves to the next column. more and less say how the cell above the block has
// changed, and then how the block's last cell has.
static inline void advance(struct block *x, const word *letter, word *more,
                           word *less)
{
    word equal = ~((x->low ^ letter[0]) | (x->high ^ letter[1]));
    word down = equal | x->falls;
    equal |= *less;
    word across = (((equal & x->rises) + x->rises) ^ x->rises) | equal;
    word grew = x->falls | ~(across | x->rises), shrank = x->rises & across;
    word grew_above = grew << 1 | *more, shrank_above = shrank << 1 | *less;
    *more = grew >> 63, *less = shrank >> 63;
    x->rises = shrank_above | ~(down | grew_above),
    x->falls = grew_above & down;
}

void solve(size_t count, size_t m, size_t n, const uint8_t *a, const uint8_t *b,
           int32_t *distances)
{
    size_t blocks = (m + 63) / 64;
#pragma omp parallel for
    for (size_t first = 0; first < count; first += LANES) {
        size_t lanes = count - first < LANES ? count - first : LANES;
        struct block *column = calloc(blocks, sizeof *column);
        for (size_t p = 0; p < lanes; p++)
            for (size_t i = 0; i < m; i++) {
                uint64_t letter = a[(first + p) * m + i];
                column[i / 64].low[p] |= letter % 2 << i % 64;
                column[i / 64].high[p] |= letter / 2 << i % 64;
                column[i / 64].rises[p] = ~0ULL;
            }
        for (size_t j = 0; j < n; j++) {
            word letters = {0}, less = {0}, more = less + 1;
            for (size_t p = 0; p < LANES; p++)
                letters[p] = b[(first + (p < lanes ? p : 0)) * n + j];
            word letter[] = {-(letters & 1), -(letters >> 1)};
            for (size_t e = 0; e < blocks; e++)
                advance(column + e, letter, &more, &less);
        }
        for (size_t p = 0; p < lanes; p++) {
            int sum = (int)n;
            for (size_t i = 0; i < m; i++)
                sum += (int)(column[i / 64].rises[p] >> i % 64 & 1) -
                       (int)(column[i / 64].falls[p] >> i % 64 & 1);
            distances[first + p] = sum;
        }
        free(column);
    }
}
