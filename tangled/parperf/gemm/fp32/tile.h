// Tangled from the chapter sgemm; edit that.
// A tile of sums in vector registers. Include this after defining the types
// number and vector, the attribute TARGET, and LANES, WIDE and TALL.

enum { PANEL = WIDE * LANES };
typedef vector loose __attribute__((aligned(sizeof(number)), may_alias));

// Unrolled, so that the tile can live in registers.
#define UNROLL _Pragma("GCC unroll 8")
#define FOR_THE_TILE(i, j)                     \
    UNROLL for (int(i) = 0; (i) < TALL; (i)++) \
        UNROLL for (int(j) = 0; (j) < WIDE; (j)++)

// tile[r] += left[r * r_step + t * t_step] * (line t of right), for each t.
TARGET __attribute__((always_inline)) static inline void
accumulate(vector tile[TALL][WIDE], const number *left, size_t r_step,
           size_t t_step, const number *right, size_t pitch, size_t depth)
{
#pragma GCC unroll 4
    for (size_t t = 0; t < depth; t++, left += t_step, right += pitch)
        FOR_THE_TILE (row, part)
            tile[row][part] +=
                left[row * r_step] * ((const loose *)right)[part];
}

// Strip by strip, to[t][r] = from[r * r_step + t * t_step].
TARGET static inline void pack(number *to, const number *from, size_t rows,
                               size_t r_step, size_t depth, size_t t_step)
{
    for (size_t r0 = 0; r0 < rows; r0 += TALL)
        for (size_t t = 0; t < depth; t++)
            for (size_t r = r0; r < r0 + TALL; r++)
                *to++ = r < rows ? from[r * r_step + t * t_step] : 0;
}
