// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/driver/driver.h"
#include "gpusim/profile/profile.h"
#pragma GCC visibility push(default)
#include "gpusim/runtime/gpusim.h"
#pragma GCC visibility pop

static bool counts_wanted;

void gpusim_embed(uint64_t seed, bool count, const int *grid_limits)
{
    struct settings *s = &driver.device->settings;
    style.one_line = s->embedded = true, counts_wanted = count;
    s->seed = seed, s->counting = count || s->profiling;
    if (s->counting && !driver.counter)
        driver.counter = add_counter(driver.device);
    if (!s->profiling)
        s->card.multiprocessors = 2, s->card.l2_kib = 64;
    for (int d = 0; d < 3; d++)
        if (grid_limits[d])
            s->grid_limits[d] = MIN(s->grid_limits[d], grid_limits[d]);
}

bool gpusim_choose_card(const char *name)
{
    return choose_card(&driver.device->settings, name);
}

int gpusim_capability(void)
{
    return driver.device->settings.card.capability;
}

const char *gpusim_take_counts(uint64_t counts[COUNTS])
{
    return counts_wanted ? take_counts(driver.counter, counts) : NULL;
}

const char *gpusim_profile(void)
{
    driver.device->settings.counting = driver.device->settings.profiling = true;
    if (!driver.profiler)
        driver.profiler = add_profiler(driver.device);
    return profile_columns;
}

char *gpusim_take_profiles(bool print)
{
    return take_profiles(print);
}
