// Tangled from the chapter harness; edit that.
#include "harness/arrays.h"
#include "harness/gpu.h"
#include "harness/host.h"
#include "harness/ladder.h"
#include "harness/options.h"
#include "harness/print.h"
#include "harness/seal.h"
#include "harness/team.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static enum status finish(bool right)
{
    if (team_rank() == 0)
        print_sealed_rows();
    if (fflush(stdout) != 0 || ferror(stdout))
        die(BAD_INPUT, "cannot write to standard output");
    team_finish();
    return right ? RIGHT : WRONG;
}

// Why a job of this size does not fit in one device's memory, or NULL.
static const char *misfit(const size_t *size, enum device d)
{
    static char why[320];
    if (d == GPU && !device_in_use(GPU))
        return NULL;
    double need = bytes_for_job(size, d);
    double have = d == GPU ? gpu_free_bytes() : host_free_bytes();
    snprintf(why, sizeof why,
             "size %s needs %.3g GB of %s memory; %.3g GB is free",
             size_text(size), need / 1e9, d ? "GPU" : "host", have / 1e9);
    return team_max(need > have) > 0 ? why : NULL;
}

void require_room(const size_t *size)
{
    const char *why = misfit(size, CPU);
    if (why || (why = misfit(size, GPU)))
        give_up(why);
}

void give_up(const char *why)
{
    if (!options.may_skip)
        die(BAD_INPUT, "%s", why);
    remark("skipped: %s", why);
    exit(finish(!tally.wrong));
}

static bool run_size(const size_t *size)
{
    unsigned devices = options.devices;
    if (options.sizes && !options.large && !options.may_skip)
        require_room(size);
    for (int d = GPU; d >= CPU; d--) {
        const char *why = options.devices ? misfit(size, d) : NULL;
        if (why) {
            remark("skipped: %s", why), tally.skipped++;
            options.devices &= d == GPU ? 1U << CPU : 0;
        }
    }
    bool right = true;
    if (device_in_use(CPU) || device_in_use(GPU)) {
        struct job *job = job_from_seed(size, options.seed);
        right = climb(job, size, "");
        close_job(job);
    }
    options.devices = devices;
    return right;
}

static bool run_on_each_device(size_t *size, size_t *last)
{
    unsigned devices = options.devices;
    bool right = true;
    for (enum device d = CPU; d <= GPU; d++) {
        options.devices = devices & 1U << d;
        if (device_in_use(d)) {
            *last = options.problem->last_dimension(d);
            right &= run_size(size);
        }
    }
    options.devices = devices;
    return right;
}

static bool run_sizes(const char *list)
{
    bool right = true;
    size_t size[DIMENSIONS], *last = &size[dimension_count() - 1];
    if (!*list)
        die(BAD_INPUT, "nothing was run: the list of sizes is empty");
    while (next_size(&list, size))
        right &= *last ? run_size(size) : run_on_each_device(size, last);
    return right;
}

static bool run_usual_sizes(void)
{
    const char *const *usual = options.problem->usual;
    if (!usual[CPU] || !usual[GPU] || strcmp(usual[CPU], usual[GPU]) == 0)
        return run_sizes(usual[CPU]   ? usual[CPU]
                         : usual[GPU] ? usual[GPU]
                                      : "");
    bool right = true, used[] = {device_in_use(CPU), device_in_use(GPU)};
    unsigned devices = options.devices;
    for (enum device d = CPU; d <= GPU; d++) {
        options.devices = 1U << d;
        if (used[d])
            right &= run_sizes(usual[d]);
    }
    options.devices = devices;
    return right;
}

static bool run_as_asked(void)
{
    const struct problem *p = options.problem;
    if (options.sizes)
        return run_sizes(options.sizes);
    if (options.small || options.large)
        return (!options.small || run_sizes(p->small)) &
               (!options.large || run_sizes(p->large ? p->large : p->small));
    if (p->course)
        return p->course(options.count, options.arguments);
    return simulated() ? run_sizes(p->small) : run_usual_sizes();
}

static bool run_choices(int e)
{
    if (e == EXTRAS)
        return run_as_asked();
    const struct extra *extra = &options.problem->extras[e];
    if (!extra->choices || !*extra->value)
        return run_choices(e + 1);
    const char *list = *extra->value;
    bool right = true;
    for (const char *at = list; *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        char *choice = strndup(at, length);
        *extra->value = choice;
        right &= run_choices(e + 1);
        free(choice);
        at += length;
    }
    *extra->value = list;
    return right;
}

static bool run_request(void)
{
    print_skipped();
    if (!device_in_use(CPU) && !device_in_use(GPU)) {
        if (!options.may_skip)
            die(BAD_INPUT, "none of the chosen rungs can run here");
        return true;
    }
    bool right = run_choices(0);
    if (tally.skipped && !tally.tried && !options.may_skip)
        die(BAD_INPUT, "nothing was run: none of it fits this machine");
    return right;
}

int harness_main(const struct problem *problem, int argc, char **argv)
{
    team_start(&argc, &argv);
    die_through(team_abort);
    parse_options(problem, argc, argv);
    if (problem->defaults)
        problem->defaults();
    simulator_configure(options.seed, options.counting, options.grid_limits);
    bool right = true;
    if (options.help)
        print_help();
    else if (options.list)
        print_rungs();
    else
        right = run_request();
    return finish(right);
}
