// Tangled from the chapter graphs; edit that.
#include "graphs/job.h"
#include "harness/gpu.h"
#include <stdio.h>
#include <stdlib.h>

struct job *new_job(struct pattern g)
{
    size_t n = g.rows;
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){g, .depth = allocate(n, 4), .parent = allocate(n, 4)};
    job->expected = allocate(n, 4), job->queue = allocate(n, 4);
    job->bitmap = allocate(tiles_in(n, 32), 4);
    if (device_in_use(GPU)) {
        job->gpu_start = gpu_allocate(n + 1, 4);
        job->gpu_column = gpu_allocate(g.entries + 1, 4);
        job->gpu_depth = gpu_allocate(n, 4),
        job->gpu_parent = gpu_allocate(n, 4);
        gpu_upload(job->gpu_start, g.start, 4 * (n + 1));
        gpu_upload(job->gpu_column, g.column, 4 * g.entries);
    }
    return job;
}

static bool no_edge_skips_a_level(const struct pattern *g, const int32_t *depth)
{
    bool holds = true;
#pragma omp parallel for schedule(dynamic, 4096) reduction(& : holds)
    for (size_t v = 0; v < g->rows; v++)
        for (int32_t e = g->start[v]; depth[v] >= 0 && e < g->start[v + 1]; e++)
            holds &=
                depth[g->column[e]] >= 0 && depth[g->column[e]] <= depth[v] + 1;
    return holds;
}

void set_source(struct job *job, int32_t source)
{
    const struct pattern *g = &job->graph;
    search_serially(g, source, job->expected, job->parent, job->queue);
    if (!no_edge_skips_a_level(g, job->expected))
        die(WRONG, "the reference's depths are not the least");
    size_t *entries = allocate(g->rows, sizeof *entries); // in each level
    job->source = source;
    job->levels = job->reached = job->widest = job->greatest_degree = 0;
    for (size_t v = 0; v < g->rows; v++) {
        size_t degree = g->start[v + 1] - g->start[v];
        if (job->expected[v] < 0)
            continue;
        while (job->levels <= (size_t)job->expected[v])
            entries[job->levels++] = 0;
        size_t so_far = entries[job->expected[v]] += degree;
        job->reached += degree;
        job->widest = so_far > job->widest ? so_far : job->widest;
        if (degree > job->greatest_degree)
            job->greatest_degree = degree;
    }
    free(entries);
}

void destroy_job(struct job *job)
{
    free_pattern(&job->graph);
    free(job->depth), free(job->parent), free(job->expected);
    free(job->queue), free(job->bitmap);
    gpu_free(job->gpu_start), gpu_free(job->gpu_column);
    gpu_free(job->gpu_depth), gpu_free(job->gpu_parent);
    free(job);
}

static bool are_joined(const struct pattern *g, int32_t v, int32_t u)
{
    for (int32_t e = g->start[v]; e < g->start[v + 1]; e++)
        if (g->column[e] == u)
            return true;
    return false;
}

static const char *fault_of(const struct job *job, int32_t v)
{
    // why vertex v is wrong, or NULL
    int32_t parent = job->parent[v], depth = job->expected[v];
    if (job->depth[v] != depth)
        return "has the wrong depth";
    if (depth <= 0)
        return parent == (depth == 0 ? v : -1) ? NULL
                                               : "should have no other parent";
    if (!are_joined(&job->graph, v, parent))
        return "is not joined to its parent";
    return job->expected[parent] == depth - 1
               ? NULL
               : "has a parent of the wrong depth";
}

struct verdict check_tree(struct job *job, const struct rung *rung)
{
    size_t n = job->graph.rows, wrong = 0, first = SIZE_MAX;
    if (rung->device == GPU) {
        gpu_download(job->depth, job->gpu_depth, 4 * n);
        gpu_download(job->parent, job->gpu_parent, 4 * n);
    }
#pragma omp parallel for reduction(+ : wrong) reduction(min : first)
    for (size_t v = 0; v < n; v++)
        if (fault_of(job, (int32_t)v))
            wrong++, first = smaller(first, v);
    struct verdict v = {wrong == 0, (double)wrong,
                        .notes = {{"vertices", (double)n},
                                  {"levels", (double)job->levels},
                                  {"widest", (double)job->widest},
                                  {"degree", (double)job->greatest_degree}}};
    if (rung->threaded)
        v.notes[4] = (struct note){"looked_at", (double)job->looked_at};
    if (wrong)
        snprintf(v.why, sizeof v.why, "vertex %zu %s (%zu wrong)", first,
                 fault_of(job, (int32_t)first), wrong);
    return v;
}
