// Tangled from the chapter sparse; edit that.
#include "sparse/matrices.h"
#include <stdlib.h>
#include <string.h>

// Adds each pair to its rows' cursors, and stores it if there is a place to.
static void deal(size_t pairs, pair_function *pair, const void *context,
                 int32_t *cursor, int32_t *column)
{
#pragma omp parallel for schedule(dynamic, 65536)
    for (size_t e = 0; e < pairs; e++) {
        int32_t ends[2];
        int sides = !pair(context, e, ends) ? 0 : ends[0] == ends[1] ? 1 : 2;
        for (int side = 0; side < sides; side++) {
            int32_t place = 0;
#pragma omp atomic capture
            place = cursor[ends[side]]++;
            if (column)
                column[place] = ends[1 - side];
        }
    }
}

// Turns lengths into starts, and returns their total.
static size_t find_starts(int32_t *start, const int32_t *length, size_t rows)
{
    size_t total = 0;
    for (size_t i = 0; i < rows; total += length[i++])
        start[i] = (int32_t)total;
    if (total > INT32_MAX)
        die(BAD_INPUT, "a matrix may have at most %d entries", INT32_MAX);
    start[rows] = (int32_t)total;
    return total;
}

static int ascending(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

static int32_t sort_without_repeats(int32_t *row, int32_t length)
{
    int32_t kept = 0;
    qsort(row, length, sizeof *row, ascending);
    for (int32_t k = 0; k < length; k++)
        if (kept == 0 || row[k] != row[kept - 1])
            row[kept++] = row[k];
    return kept;
}

struct pattern pattern_of_pairs(size_t rows, size_t pairs, pair_function *pair,
                                const void *context)
{
    int32_t *count = memset(allocate(rows, 4), 0, 4 * rows);
    int32_t *first = allocate(rows + 1, 4);
    deal(pairs, pair, context, count, NULL);
    int32_t *dealt = allocate(find_starts(first, count, rows), 4);
    deal(pairs, pair, context, memcpy(count, first, 4 * rows), dealt);
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < rows; i++)
        count[i] =
            sort_without_repeats(dealt + first[i], first[i + 1] - first[i]);

    struct pattern p = {rows, rows, .start = allocate(rows + 1, 4)};
    p.entries = find_starts(p.start, count, rows);
    p.column = allocate(p.entries, 4);
#pragma omp parallel for schedule(dynamic, 4096)
    for (size_t i = 0; i < rows; i++)
        memcpy(p.column + p.start[i], dealt + first[i], 4UL * count[i]);
    free(count), free(first), free(dealt);
    return p;
}

void free_pattern(struct pattern *p)
{
    free(p->start), free(p->column);
}
