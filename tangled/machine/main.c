// Tangled from the chapter machine; edit that.
#include "harness/gpu.h"
#include "machine/job.h"
#include <stdio.h>
#define RUNG_LIST "machine/rungs.def"
#include "harness/table.h"

static void prepare_chase(struct job *job, enum device device)
{
    int bits = knob("bits");
    if (bits < 7 || 1UL << bits > 4 * job->words)
        skip_rung("a trail has from 128 to %zu bytes", 4 * job->words);
    if (job->laid[device] != bits) {
#if HAVE_cuda
        if (device == GPU)
            lay_gpu_trail(job, bits);
#endif
        for (uint32_t at = 0; device == CPU && at < (1U << bits) / 4;
             at += LINE)
            job->table[at] = next_on_trail(at, bits);
        job->laid[device] = bits;
    }
    job->from = job->due = job->due / LINE * LINE & ((1U << bits) / 4 - 1);
    for (size_t step = 0; step < job->steps; step++)
        job->due = next_on_trail(job->due, bits);
}

static void prepare(struct job *job, const struct rung *rung)
{
    job->tallies = 1;
    if (rung->kind != CHASE)
        job->due = job->steps;
    switch (rung->kind) {
    case CHAIN: job->tallies = knob("threads"); break;
    case JUGGLE: job->tallies = 1024, job->due *= knob("values"); break;
    case CHASE: prepare_chase(job, rung->device); break;
    case STREAM:
        job->tallies = 32UL * knob("warps") * gpu_multiprocessors();
        if (job->laid[GPU] != -1)
            gpu_fill(job->gpu_table, 1, 4 * job->words);
        job->laid[GPU] = -1;
        break;
    case RALLY:
        gpu_fill(job->gpu_tally, 0, 4), gpu_fill(job->gpu_turn, 0, 4);
        break;
    case COUNTERS: job->tallies = omp_get_max_threads(); break;
    default: break;
    }
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    struct verdict v = {.right = true};
    for (size_t i = 0; i < job->tallies && v.right; i++) {
        v.right = job->tally[i] == job->due;
        snprintf(v.why, sizeof v.why, "tally %zu is %u, not %u", i,
                 job->tally[i], job->due);
    }
#if HAVE_cuda
    if (rung->device == GPU)
        v.notes[0] = (struct note){"megahertz", gpu_megahertz()};
#endif
    if (rung->kind == JUGGLE) {
        v.notes[1] = (struct note){"registers", job->registers};
        v.notes[2] = (struct note){"spilled", job->spilled};
    }
    return v;
}

static struct work work(const struct job *job, const struct rung *rung)
{
    double all = (double)job->steps * job->tallies;
    if (rung->kind == STREAM)
        return (struct work){all * knob("bytes"), "B"};
    return (struct work){all * (rung->kind == JUGGLE ? knob("values") : 1),
                         "op"};
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "machine",
        .about =
            "Probes of the GPU and the CPU, each of so many steps. Use --warm "
            "and --sweep.",
        .dimensions = "STEPS",
        .largest = 1 << 23, // so that a float can count them
        .usual = {"1048576", "65536"},
        .small = "1,2,67",
        .large = "10007",
        .rungs = rungs,
        .layout = job_layout,
        .poison = prepare,
        .check = check,
        .work = work,
    };
    return harness_main(&problem, argc, argv);
}
