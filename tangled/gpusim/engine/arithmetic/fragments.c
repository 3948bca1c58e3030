// Tangled from the chapter sim-arithmetic; edit that.
#include "gpusim/engine/matrix.h"

INLINED void move_register(char *file, char *first, size_t pitch, bool gathers,
                           const size_t bytes, const size_t apart)
{
    for (size_t row = 0; row < 8; row++)
        for (size_t l = 0; l < 4; l++) {
            char *a = file + (4 * row + l) * bytes,
                 *b = first + row * pitch + l * apart;
            memcpy(gathers ? b : a, gathers ? a : b, bytes);
        }
}

INLINED void move_fragment(struct warp *w, const struct matrix *m,
                           const struct operand *o, const bool gathers)
{
    size_t bytes = m->type->bytes, pitch = m->columns * bytes;
    int each = run_in_factor(m->type), count = o->count;
    if (gathers) // wmma's fragments of halves have each element several times
        count = MIN(count, m->rows * m->columns / 32 / each);
    for (int r = 0; r < count; r++) {
        char *file = bytes == 8 ? (char *)longs(w, &o->list[r])
                                : (char *)words(w, &o->list[r]);
        char *first = m->data + element_of(m, 0, r * each) * bytes;
        if (bytes == 8)
            move_register(file, first, pitch, gathers, 8, 8UL * m->run);
        else if (m->run == each)
            move_register(file, first, pitch, gathers, 4, 4);
        else
            move_register(file, first, pitch, gathers, 4, 8);
    }
}

void gather(AT_WARP, const struct matrix *m, const struct operand *o)
{
    ANNOUNCE(w->launch, gathered, w, in, m, o);
    move_fragment(w, m, o, true);
}

void scatter(AT_WARP, const struct matrix *m, const struct operand *o)
{
    ANNOUNCE(w->launch, scattered, w, in, m, o);
    move_fragment(w, m, o, false);
}

INLINED void move_pieces(const struct request *r, lanes mask, char (*rows)[16],
                         const size_t bytes)
{
    bool loads = r->use == LOAD;
    EACH_LANE (l, mask) {
        char *a = rows[l], *b = r->matrix->data + r->elements[l] * bytes;
        if (r->element_step == 1 && r->bytes == 16)
            memcpy(loads ? b : a, loads ? a : b, 16);
        else
            for (; a < rows[l] + r->bytes;
                 a += bytes, b += r->element_step * bytes)
                memcpy(loads ? b : a, loads ? a : b, bytes);
    }
}

void move_matrix(AT_WARP, const struct matrix *m, struct request *r,
                 const uint16_t *elements, int step)
{
    VECTOR char rows[32][16];
    lanes mask = r->left;
    r->role = IN_MATRIX, r->matrix = m;
    r->elements = elements, r->element_step = step;
    if (r->use == LOAD)
        read_rows(w, in, r, rows, 16);
    if (m->type->bytes == 2)
        move_pieces(r, mask, rows, 2);
    else
        move_pieces(r, mask, rows, m->type->bytes);
    if (r->use != LOAD)
        write_rows(w, in, r, rows, 16);
}

void require_whole_warp(AT_WARP, lanes mask)
{
    if (mask != ALL_LANES)
        fault(w, in, FIRST_LANE(mask),
              "lanes 0x%08x are absent from a matrix operation\n"
              "all 32 lanes of a warp must make the same call",
              ~mask);
    ANNOUNCE(w->launch, lanes_met, w, in, mask);
}
