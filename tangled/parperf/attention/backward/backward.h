// Tangled from the chapter training; edit that.
// One call of attention's backward pass, and the room that it needs.
#pragma once
#include "parperf/attention/attention.h"
#include "parperf/attention/pp_attention_backward.h"

enum gradient { DQ, DK, DV, DBIAS, GRADIENTS };

struct backward {
    struct heads h;
    const float *dr;
    float *dq, *dk, *dv, *dbias;
    struct layout of_dr, of[GRADIENTS];
    unsigned planes, sharers, plane_step, sharer_step; // the last two in heads
};

// Of a gradient: its matrices, their rows, and their columns.
struct extent {
    unsigned count, rows, columns;
};

ANYWHERE struct extent extent_of(const struct backward *b, int which)
{
    const struct heads *h = &b->h;
    struct extent of_keys = {h->count / h->group, h->n,
                             which == DK ? h->dk : h->dv};
    struct extent of_q = {h->count, h->m, h->dk},
                  of_bias = {b->planes, h->m, h->n};
    return which == DQ ? of_q : which == DBIAS ? of_bias : of_keys;
}

// The most blocks that may share one of its sums.
static inline size_t most_parts(const struct backward *b, int which)
{
    struct extent x = extent_of(b, which);
    size_t terms = which == DQ ? (b->sharers > 1 ? 0 : b->h.n) : b->h.m;
    size_t wanted =
        which == DBIAS ? b->sharers : smaller(tiles_in(terms, 64), 64);
    size_t rows = (size_t)x.count * x.rows,
           most = smaller(wanted, rows ? 65536 / rows : 0);
    return most ? most : 1;
}

ANYWHERE size_t noted_lines(size_t lines) // whole tiles of any kernel
{
    return (lines + 127) / 128 * 128;
}

// After the gradients' partial sums. What only halves need comes last.
enum {
    PLAIN_NOTES = GRADIENTS,
    QUERY_NOTES,
    KEY_NOTES,
    VERDICTS,
    CUT_Q,
    CUT_DR,
    CUT_K,
    CUT_V,
    BACKWARD_AREAS
};

static inline size_t bytes_for_backward(const struct backward *b, int area)
{
    const struct heads *h = &b->h;
    size_t of_keys = h->count / h->group, words = 0;
    size_t lines = area <= CUT_DR ? (size_t)h->count * h->m : of_keys * h->n;
    if (area < GRADIENTS) {
        struct extent x = extent_of(b, area);
        size_t parts = most_parts(b, area);
        words = parts > 1 ? parts * x.count * x.rows * x.columns : 0;
    } else if (area <= KEY_NOTES) {
        words = 4 * (area == KEY_NOTES ? of_keys * noted_lines(h->n)
                                       : h->count * noted_lines(h->m));
    } else if (area == VERDICTS) {
        words = 2 * of_keys + 1;
    } else {
        words = lines * padded(area == CUT_Q || area == CUT_K ? h->dk : h->dv);
    }
    return tiles_in(words, 64) * 256;
}

enum backward_way { BEST_WAY, BY_LINES, IN_TF32, IN_HALVES };
C_LINKAGE pp_status pp_differentiate(const pp_gpu *, const struct backward *,
                                     enum backward_way);
// pp_attention_backward, by a way of the caller's choice.
C_LINKAGE pp_status pp_backward_by(const pp_gpu *,
                                   const pp_attention_arguments *,
                                   const pp_attention_gradients *,
                                   enum backward_way);
