// Tangled from the chapter transpose; edit that.
#include "transpose/job.h"

static void move(struct job *job, size_t i0, size_t j0, size_t tile)
{
    size_t n = job->n;
    struct element {
        float re, im;
    } *in = (void *)job->in, *out = (void *)job->out;
    for (size_t i = i0; i < smaller(i0 + tile, n); i++)
        for (size_t j = j0; j < smaller(j0 + tile, n); j++) {
            struct element z = in[j * n + i];
            out[i * n + j] = (struct element){z.re, -z.im};
        }
}

void cpu_plain(struct job *job)
{
    move(job, 0, 0, job->n);
}

void cpu_tiled(struct job *job)
{
    size_t tile = knob("tile");
    for (size_t i0 = 0; i0 < job->n; i0 += tile)
        for (size_t j0 = 0; j0 < job->n; j0 += tile)
            move(job, i0, j0, tile);
}
