// Tangled from the chapter stencil; edit that.
#include "harness/team.h"
#include "stencil/job.h"
#include <stdlib.h>

// Shares n cells among `parts`, and sets what belongs to part i.
static void share(size_t n, int parts, int i, int halo, ptrdiff_t *origin,
                  ptrdiff_t *before, ptrdiff_t *own, ptrdiff_t *all)
{
    ptrdiff_t first = (ptrdiff_t)(n * i / parts);
    *own = (ptrdiff_t)(n * (i + 1) / parts) - first;
    *before = i > 0 ? halo : 0;
    *origin = first - *before;
    *all = *before + *own + (i + 1 < parts ? halo : 0);
}

void cut_piece(struct job *job, bool squares, int halo, int nobody)
{
    int me = team_rank(), across = 1;
    for (int a = 2; squares && a * a <= team_size(); a++)
        across = team_size() % a ? across : a;
    int down = (int)smaller(team_size() / across, job->n);
    across = (int)smaller(across, job->n);
    struct piece *p = &job->piece;
    drop_piece(job);
    p->up = p->down = p->west = p->east = nobody;
    p->halo = (int)smaller(halo, job->n / down);
    int i = me / across, j = me % across;
    if (i >= down)
        return;
    share(job->n, down, i, p->halo, &p->y, &p->top, &p->rows, &p->g.rows);
    share(job->n, across, j, p->halo, &p->x, &p->left, &p->columns,
          &p->g.columns);
    p->up = i > 0 ? me - across : nobody;
    p->down = i + 1 < down ? me + across : nobody;
    p->west = j > 0 ? me - 1 : nobody;
    p->east = j + 1 < across ? me + 1 : nobody;
    // give the piece its two arrays, with poison in the halo
    size_t pitch = p->g.columns, cells = p->g.rows * pitch;
    p->g.in = p->now = allocate(cells, sizeof(float));
    p->g.out = p->next = allocate(cells, sizeof(float));
    p->g.in_pitch = p->g.out_pitch = pitch, p->g.rate = RATE;
    fill_nan(p->now, cells), fill_nan(p->next, cells);
    for (ptrdiff_t y = p->top; y < p->top + p->rows; y++)
        for (ptrdiff_t x = p->left; x < p->left + p->columns; x++)
            p->now[y * pitch + x] = start_at(job, p->y + y, p->x + x);
}

void drop_piece(struct job *job)
{
    free(job->piece.now), free(job->piece.next);
    job->piece = (struct piece){0};
}
