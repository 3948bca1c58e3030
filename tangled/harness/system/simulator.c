// Tangled from the chapter harness; edit that.
#include "harness/simulation.h"
#include "gpusim/runtime/gpusim.h"
#include <stdio.h>
#include <string.h>

bool simulated(void)
{
    return true;
}

void simulator_configure(uint64_t seed, bool count, const int *limits)
{
    gpusim_embed(seed, count, limits);
}

const char *simulator_profile(void)
{
    return gpusim_profile();
}

char *simulator_take_profiles(bool print)
{
    return gpusim_take_profiles(print);
}

void simulator_choose_card(const char *name)
{
    if (!gpusim_choose_card(name))
        die(BAD_INPUT, "--card must be t4, a100, rtx4090 or h100, not '%s'",
            name);
}

const char *simulator_obstacle(const char *library)
{
    bool lacks = strcmp(library, "hopper") == 0 && gpusim_capability() != 90;
    return lacks ? "the simulated card is not a Hopper" : NULL;
}

int simulator_take_counts(struct kernel_counts *to)
{
    struct kernel_counts next;
    int count = 0;
    for (const char *name; (name = gpusim_take_counts(next.counts));) {
        if (count == MOST_KERNELS)
            die(WRONG, "one rung may count at most %d kernels", MOST_KERNELS);
        snprintf(next.name, sizeof next.name, "%s", name);
        to[count++] = next;
    }
    return count;
}
