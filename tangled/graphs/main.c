// Tangled from the chapter graphs; edit that.
#include "basics/random.h"
#include "graphs/job.h"
#include "harness/gpu.h"
#include "harness/options.h"
#include <string.h>
#define RUNG_LIST "graphs/rungs.def"
#include "harness/table.h"

static const char *graph;

static void defaults(void)
{
    if (options.count && graph)
        die(BAD_INPUT, "give a file or --graph, not both");
    if (!options.count && !graph)
        graph = options.small || options.large ? "mesh,road,power-law,huge-rows"
                                               : "power-law";
}

static double bytes(const size_t *size, enum device device)
{
    return (device == GPU ? 15.0 : 18.0) * size[0]; // if the rows are a road's
}

static struct job *create(const size_t *size, uint64_t seed)
{
    struct job *job = new_job(make_pattern(graph, size[0], seed));
    const struct pattern *g = &job->graph;
    for (int try = 0; try == 0 || (try < 20 && job->reached < g->entries / 4);
         try++)
        set_source(job, (int32_t)(random_bits(~seed, try) % g->rows));
    return job;
}

static void poison(struct job *job, const struct rung *rung)
{
    size_t bytes = 4 * job->graph.rows;
    if (rung->device == GPU)
        gpu_fill(job->gpu_depth, 0x7e, bytes),
            gpu_fill(job->gpu_parent, 0x7e, bytes);
    else
        memset(job->depth, 0x7e, bytes), memset(job->parent, 0x7e, bytes);
}

static struct work work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){0.5 * job->reached, "edge"};
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "graphs",
        .about =
            "Breadth-first search of a graph with about so many entries, or "
            "of a Matrix\nMarket file.",
        .dimensions = "ENTRIES",
        .largest = 1800000000,
        .usual = {"33554432", "33554432"},
        .small = "1,35,1201,9001",
        .large = "1000003,30000001",
        .rungs = rungs,
        .extras = {{"graph", "the kind of graph", &graph, PATTERNS}},
        .defaults = defaults,
        .bytes = bytes,
        .create = create,
        .poison = poison,
        .check = check_tree,
        .work = work,
        .destroy = destroy_job,
        .course_usage = "MATRIX SOURCE OUTPUT",
        .course = search_file,
    };
    return harness_main(&problem, argc, argv);
}
