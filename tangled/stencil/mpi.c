// Tangled from the chapter stencil; edit that.
#include "harness/library.h"
#include "harness/team.h"
#include "stencil/job.h"
#include <mpi.h>
#include <unistd.h>

void prepare_piece(struct job *job, bool squares, int halo)
{
    cut_piece(job, squares, halo, MPI_PROC_NULL);
}

static float *row(const struct piece *p, ptrdiff_t y)
{
    return p->now + (p->top + y) * p->g.columns;
}

static void swap_arrays(struct piece *p)
{
    float *old = p->now;
    p->g.in = p->now = p->next;
    p->g.out = p->next = old;
}

// One step, for the rank's own rows from `first` to before `end`.
static void step_own_rows(struct piece *p, ptrdiff_t first, ptrdiff_t end)
{
    p->began = p->began > 0 || first >= end ? p->began : now();
    pp_heat_rows(p->g, p->top + first, p->top + end);
}

static void exchange_all(struct piece *p)
{
    if (p->west != MPI_PROC_NULL || p->east != MPI_PROC_NULL) {
        // exchange the halo's columns
        MPI_Datatype side;
        MPI_Type_vector((int)p->rows, p->halo, (int)p->g.columns, MPI_FLOAT,
                        &side);
        MPI_Type_commit(&side);
        float *first = row(p, 0) + p->left, *end = first + p->columns;
        MPI_Sendrecv(first, 1, side, p->west, 2, end, 1, side, p->east, 2,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(end - p->halo, 1, side, p->east, 3, row(p, 0), 1, side,
                     p->west, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Type_free(&side);
    }
    // exchange the halo's rows
    int count = (int)(p->halo * p->g.columns);
    MPI_Sendrecv(row(p, 0), count, MPI_FLOAT, p->up, 0, row(p, p->rows), count,
                 MPI_FLOAT, p->down, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(row(p, p->rows - p->halo), count, MPI_FLOAT, p->down, 1,
                 p->now, count, MPI_FLOAT, p->up, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

static void exchange_nothing(struct piece *p)
{
    (void)p;
}

static void step_by_step(struct piece *p, int steps)
{
    for (; steps > 0; steps--, swap_arrays(p))
        pp_heat_rows(p->g, 0, p->g.rows);
}

static void in_one_trip(struct piece *p, int steps)
{
    p->g.steps = steps;
    if (!pp_heat_strips(p->g, CPU_WIDTH, false))
        die(BAD_INPUT, "no memory for the pipeline");
    swap_arrays(p);
}

static void with_halos(struct job *job, void (*exchange)(struct piece *),
                       void (*advance)(struct piece *, int steps))
{
    struct piece *p = &job->piece;
    if (p->rows == 0)
        return;
    // step a piece, with an exchange for every halo steps
    for (size_t left = job->steps; left > 0;) {
        size_t steps = smaller(left, p->halo);
        exchange(p);
        advance(p, (int)steps);
        left -= steps;
    }
}

// clang-format off
void cpu_strips(struct job *j) { with_halos(j, exchange_all, step_by_step); }
void cpu_deep(struct job *j) { with_halos(j, exchange_all, step_by_step); }
void cpu_squares(struct job *j) { with_halos(j, exchange_all, step_by_step); }
void cpu_combined(struct job *j) { with_halos(j, exchange_all, in_one_trip); }
// clang-format on

void cpu_silent(struct job *j)
{
    with_halos(j, exchange_nothing, step_by_step);
}

void cpu_overlapped(struct job *job)
{
    struct piece *p = &job->piece;
    p->started = now();
    if (team_rank() == 0 && job->late)
        sleep(1);
    for (size_t step = 0; step < job->steps && p->rows; step++) {
        // do one step while the halo travels
        MPI_Request requests[4];
        int count = (int)p->g.columns;
        MPI_Comm all = MPI_COMM_WORLD;
        MPI_Irecv(p->now, count, MPI_FLOAT, p->up, 0, all, requests);
        MPI_Irecv(row(p, p->rows), count, MPI_FLOAT, p->down, 0, all,
                  requests + 1);
        MPI_Isend(row(p, 0), count, MPI_FLOAT, p->up, 0, all, requests + 2);
        MPI_Isend(row(p, p->rows - 1), count, MPI_FLOAT, p->down, 0, all,
                  requests + 3);
        step_own_rows(p, 1, p->rows - 1);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        step_own_rows(p, 0, 1);
        step_own_rows(p, p->rows - 1, p->rows);
        swap_arrays(p);
    }
}

static void exchange_unsafely(struct piece *p)
{
    MPI_Request sends[2];
    int count = (int)p->g.columns, sent = 0;
    MPI_Comm all = MPI_COMM_WORLD;
    MPI_Isend(row(p, 0), count, MPI_FLOAT, p->up, 0, all, sends);
    MPI_Isend(row(p, p->rows - 1), count, MPI_FLOAT, p->down, 0, all,
              sends + 1);
    for (double end = now() + 0.2; !sent && !p->stuck; p->stuck = now() > end)
        MPI_Testall(2, sends, &sent, MPI_STATUSES_IGNORE);
    MPI_Recv(row(p, p->rows), count, MPI_FLOAT, p->down, 0, all,
             MPI_STATUS_IGNORE);
    MPI_Recv(p->now, count, MPI_FLOAT, p->up, 0, all, MPI_STATUS_IGNORE);
    MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
}

void cpu_unsafe(struct job *job)
{
    with_halos(job, exchange_unsafely, step_by_step);
}
