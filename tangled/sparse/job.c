// Tangled from the chapter sparse; edit that.
#include "sparse/job.h"
#include "harness/gpu.h"
#include <stdlib.h>

struct job *new_job(struct pattern p, bool doubles)
{
    size_t each = doubles ? sizeof(double) : sizeof(float);
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){p, doubles, .each = each};
    job->formats[CPU][CSR] = (struct matrix){p.rows,
                                             p.entries,
                                             p.rows + 1,
                                             NULL,
                                             p.start,
                                             p.column,
                                             allocate(p.entries, each)};
    job->x = allocate(p.columns, each), job->y = allocate(p.rows, each);
    return job;
}

void finish_job(struct job *job)
{
    find_expected(job);
    if (!device_in_use(GPU))
        return;
    job->gpu_x = gpu_allocate(job->pattern.columns, job->each);
    job->gpu_y = gpu_allocate(job->pattern.rows, job->each);
    gpu_upload(job->gpu_x, job->x, job->pattern.columns * job->each);
}

void destroy_job(struct job *job)
{
#if HAVE_cusparse
    drop_peer(job);
#endif
    for (int d = CPU; d <= GPU; d++)
        for (int f = 0; f < FORMATS; f++) {
            struct matrix *m = &job->formats[d][f];
            void (*release)(void *) = d == GPU ? gpu_free : free;
            release(m->row), release(m->start);
            if (f != COO) // which shares these with CSR
                release(m->column), release(m->value);
        }
    gpu_free(job->gpu_x), gpu_free(job->gpu_y), gpu_free(job->plan);
    free(job->x), free(job->y), free(job->expected), free(job);
}

// An estimate, with room for the padded formats.
double bytes_needed(double rows, double entries, enum device device)
{
    return (device == GPU ? 60 : 100) * rows + 64 * entries;
}

double bytes_moved(const struct job *job)
{
    const struct pattern *p = &job->pattern;
    return (double)((p->entries + p->rows) * (job->each + 4) +
                    p->columns * job->each);
}

pp_sparse for_library(struct job *job)
{
    const struct matrix *m = in_format(job, GPU, CSR);
    return (pp_sparse){
        m->rows,  job->pattern.columns, m->entries, m->start, m->column,
        m->value, job->doubles,         NULL};
}
