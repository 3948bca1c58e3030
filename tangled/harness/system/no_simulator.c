// Tangled from the chapter harness; edit that.
#include "harness/simulation.h"

bool simulated(void)
{
    return false;
}

void simulator_configure(uint64_t seed, bool count, const int *limits)
{
    (void)seed;
    if (count || limits[1])
        die(BAD_INPUT, "--count and --grid-limit need the simulator: make sim");
}

int simulator_take_counts(struct kernel_counts *counts)
{
    (void)counts;
    return 0;
}

const char *simulator_profile(void)
{
    die(BAD_INPUT, "--profile needs the simulator: make sim");
}

char *simulator_take_profiles(bool print)
{
    (void)print;
    return NULL;
}

void simulator_choose_card(const char *name)
{
    die(BAD_INPUT, "--card %s needs the simulator: make sim", name);
}

const char *simulator_obstacle(const char *library)
{
    (void)library;
    return NULL;
}
