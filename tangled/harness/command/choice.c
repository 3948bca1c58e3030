// Tangled from the chapter harness; edit that.
#include "harness/gpu.h"
#include "harness/host.h"
#include "harness/ladder.h"
#include "harness/options.h"
#include <stdio.h>

const char *obstacle(const struct rung *rung)
{
    static char reason[80];
    if (!rung->run) {
        snprintf(reason, sizeof reason, "%s %s",
                 simulated() ? "the simulator has no" : "built without",
                 rung->needs);
        return reason;
    }
    if (simulator_obstacle(rung->needs))
        return simulator_obstacle(rung->needs);
    if (rung->obstacle)
        return rung->obstacle();
    return rung->device == GPU ? gpu_obstacle() : NULL;
}

bool will_run(const struct rung *rung)
{
    return chosen(rung) && !obstacle(rung);
}

const char *declined(const struct rung *rung, const size_t *size)
{
    const struct problem *p = options.problem;
    return p->declines ? p->declines(rung, size) : NULL;
}

bool only_checking(void)
{
    return !options.timed && !(options.profile && !options.small);
}

size_t cache_bytes(enum device device)
{
    return device == GPU ? gpu_cache_bytes() : host_cache_bytes();
}

bool device_in_use(enum device device)
{
    for (const struct rung *r = options.problem->rungs; r->name; r++)
        if (r->device == device && will_run(r))
            return true;
    return false;
}
