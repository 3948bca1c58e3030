// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/unset/unset.h"

static void gathered(OBSERVER, AT_WARP, const struct matrix *m,
                     const struct operand *list)
{
    const struct marks *of = ((struct registers *)NOTE(w))->of;
    struct cargo *c = cargo_of(o, w);
    int each = run_in_factor(m->type), all = m->rows * m->columns;
    if (c)
        c->any[m->part] = false;
    for (int r = 0; is_watching(o, w) && r < MIN(list->count, all / 32 / each);
         r++)
        EACH_LANE (l, of[list->list[r].id].lanes) {
            if (!(c = load_cargo(o, w))->any[m->part])
                memset(c->elements[m->part], SET, all), c->any[m->part] = true;
            for (int i = 0; i < each; i++)
                c->elements[m->part][element_of(m, l, r * each + i)] =
                    of[list->list[r].id].origin;
        }
}

static uint8_t worst(OBSERVER, AT_WARP, const uint8_t *states, int count)
{
    for (int i = 0; i < count; i++)
        if (states[i] != SET)
            return spoil(o, w, in, 0, states[i]);
    return SET;
}

static void multiplied(OBSERVER, AT_WARP, const struct matrix *sums, int k,
                       bool added)
{
    struct cargo *c = cargo_of(o, w);
    if (!c ||
        !(c->any[FACTOR_A] || c->any[FACTOR_B] || (c->any[SUMS] &= added)))
        return;
    uint8_t *to = c->elements[SUMS], of_column[256];
    if (!c->any[SUMS] || !added)
        memset(to, SET, (size_t)sums->rows * sums->columns);
    for (ptrdiff_t j = 0; j < MIN(sums->columns, 256); j++)
        of_column[j] = worst(o, w, in, c->elements[FACTOR_B] + j * k,
                             c->any[FACTOR_B] ? k : 0);
    for (ptrdiff_t i = 0; i < sums->rows; i++) {
        uint8_t of_row = worst(o, w, in, c->elements[FACTOR_A] + i * k,
                               c->any[FACTOR_A] ? k : 0);
        for (int j = 0; j < sums->columns; j++, to++)
            *to =
                *to != SET ? worst(o, w, in, to, 1) : MAX(of_row, of_column[j]);
    }
    c->any[SUMS] = true, c->any[FACTOR_A] = c->any[FACTOR_B] = false;
}

static void scattered(OBSERVER, AT_WARP, const struct matrix *m,
                      const struct operand *list)
{
    struct cargo *c = cargo_of(o, w);
    bool any = c && c->any[m->part];
    int each = run_in_factor(m->type);
    for (int r = 0; (any || is_watching(o, w)) && r < list->count; r++) {
        lanes unset = 0;
        uint8_t origin = 0;
        for (unsigned l = 0; any && l < 32; l++) {
            const uint8_t *states =
                c->elements[m->part] + element_of(m, l, r * each);
            if (!memchr(states, SET, each))
                unset |= 1U << l, origin = *states;
        }
        mark_register(o, w, list->list[r].id, ALL_LANES, unset, origin);
    }
    if (any)
        c->any[m->part] = false;
}

void follow_matrices(struct observer *o)
{
    o->gathered = gathered, o->multiplied = multiplied,
    o->scattered = scattered;
}
