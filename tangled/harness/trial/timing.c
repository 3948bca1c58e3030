// Tangled from the chapter harness; edit that.
#include "harness/timing.h"
#include "harness/arrays.h"
#include "harness/gpu.h"
#include "harness/host.h"
#include "harness/limits.h"
#include "harness/options.h"
#include "harness/print.h"
#include "harness/seal.h"
#include "harness/team.h"
#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static void prepare(const struct rung *rung)
{
    if (rung->device == GPU) {
        gpu_get_ready(!options.warm);
        return;
    }
    static const struct rung *last;
    bool cold = !options.warm && !options.one_answer;
    if (last && last->role == PEER && last->threaded &&
        (cold || last != rung)) {
        omp_pause_resource_all(omp_pause_soft);
        host_wait_until_idle();
    }
    last = rung;
    if (cold)
        host_evict();
    if (!rung->threaded || rung->role == PEER)
        omp_pause_resource_all(omp_pause_soft);
}

static double run_once(const struct rung *rung, struct job *job)
{
    poison_for_rung(job, rung);
    if (options.pinned && (rung->uploads || rung->downloads))
        pin_arrays_of(job);
    gpu_spoil_scratch(false);
    if (options.timed)
        prepare(rung);
    if (strcmp(rung->needs, "openblas") == 0)
        require_room_for_openblas();
    running.claimed = -1;
    team_barrier();
    if (rung->device == GPU)
        gpu_start();
    clock_threads(rung, -1);
    double start = now();
    rung->run(job);
    double seconds = rung->device == GPU ? gpu_stop() : now() - start;
    clock_threads(rung, +1);
    return team_max(running.claimed >= 0 ? running.claimed : seconds);
}

static bool passes(struct trial *t, struct job *job)
{
    t->verdict = t->rung->no_output ? (struct verdict){.right = true}
                                    : verdict_on_rung(job, t->rung);
    t->verdict.right = team_max(!t->verdict.right) == 0;
    t->verdict.error = team_max(t->verdict.error);
    return t->verdict.right || role_of(t) == DEMO;
}

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(const double *sorted, int n, double q)
{
    double place = q * (n - 1);
    int i = (int)place, next = i + 1 < n ? i + 1 : i;
    return sorted[i] + (place - i) * (sorted[next] - sorted[i]);
}

static void summarise(struct trial *t, double *samples, int n)
{
    qsort(samples, n, sizeof *samples, ascending);
    t->samples = n, t->mean = 0;
    t->low = quantile(samples, n, 0.25);
    t->seconds = quantile(samples, n, 0.5);
    t->high = quantile(samples, n, 0.75);
    for (int i = 0; i < n; i++)
        t->mean += samples[i] / n;
}

static void take_samples(struct trial *t, struct job *job, double first)
{
    int most = options.repeat ? options.repeat : 51, n = 0;
    double *samples = allocate(most, sizeof *samples), start = now();
    bool slow = t->rung->once || (t->rung->device == CPU && first > 1);
    bool enough = !options.repeat && slow;
    if (enough)
        samples[n++] = first;
    while (n < most && !enough) {
        samples[n++] = run_once(t->rung, job);
        double spent = team_max(now() - start);
        enough = !options.repeat && spent > (n >= 5 ? 0.25 : 2);
    }
    summarise(t, samples, n);
    free(samples);
}

static void check_and_time(struct trial *t, struct job *job)
{
    if (options.profile) // a check may have launched kernels of its own
        free(simulator_take_profiles(false));
    simulator_take_counts(t->kernels);
    double first = run_once(t->rung, job);
    if (options.profile && t->rung->device == GPU) {
        if (!options.csv)
            print_profile_heading(t);
        t->profile = simulator_take_profiles(!options.csv);
    }
    t->work = work_of_rung(job, t->rung);
    t->kernel_count = simulator_take_counts(t->kernels);
    if (passes(t, job) && options.timed) {
        take_samples(t, job, first);
        if (!passes(t, job))
            t->samples = 0;
    }
}

void run_trial(struct trial *t, struct job *job)
{
    int all_threads = omp_get_max_threads();
    if (t->rung->threaded)
        omp_set_num_threads(t->threads);
    running.trial = t;
    if (setjmp(running.way_out) == 0)
        check_and_time(t, job);
    else
        simulator_take_counts(t->kernels); // or the next rung would get them
    running.trial = NULL;
    if (options.pinned)
        unpin_arrays_of(job);
    gpu_spoil_scratch(true);
    omp_set_num_threads(all_threads);
}

void run_again(const struct rung *rung, struct job *job)
{
    poison_for_rung(job, rung);
    if (rung->device == GPU)
        gpu_start();
    rung->run(job);
    if (rung->device == GPU)
        gpu_stop();
    if (options.problem->layout && rung->device == GPU && !rung->downloads)
        download_outputs(job);
}

static bool takes_turns(const struct trial *t)
{
    bool quick = t->samples > 1 && team_max(t->seconds) < 0.2;
    const struct rung *r = t->rung;
    return quick && (r->device == CPU || r->by_the_host) && !r->once;
}

static double one_turn(struct trial *t, struct job *job)
{
    int all_threads = omp_get_max_threads();
    if (t->rung->threaded)
        omp_set_num_threads(t->threads);
    running.trial = t;
    if (setjmp(running.way_out) != 0)
        die(WRONG, "%s ran once, and now cannot: %s", t->rung->name,
            t->skipped);
    double seconds = run_once(t->rung, job);
    running.trial = NULL;
    omp_set_num_threads(all_threads);
    return seconds;
}

void time_in_turns(struct trial *all, size_t count, struct job *job)
{
    size_t *players = allocate(count, sizeof *players), n = 0, peers = 0;
    int rounds = INT_MAX;
    for (size_t e = 0; e < count && !options.sweep; e++)
        if (takes_turns(all + e)) {
            players[n++] = e, peers += all[e].rung->role == PEER;
            rounds = all[e].samples < rounds ? all[e].samples : rounds;
        }
    if (peers > 0 && peers < n) {
        double *samples = allocate(n * rounds, sizeof *samples);
        for (int round = 0; round < rounds; round++)
            for (size_t e = 0; e < n; e++)
                samples[e * rounds + round] = one_turn(all + players[e], job);
        for (size_t e = 0; e < n; e++)
            summarise(all + players[e], samples + e * rounds, rounds);
        free(samples);
    }
    free(players);
}
