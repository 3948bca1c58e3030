// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"
#pragma GCC visibility push(default)
#include "gpusim/runtime/gpusim.h"
#pragma GCC visibility pop

static bool counts_wanted;
struct view counted_from;

void gpusim_embed(uint64_t seed, bool count, const int *grid_limits)
{
    one_line = true, counts_wanted = count;
    settings.seed = seed, settings.counting = count || settings.profiling;
    if (!settings.profiling)
        settings.card.multiprocessors = 2, settings.card.l2_kib = 64;
    for (int d = 0; d < 3; d++)
        if (grid_limits[d])
            settings.grid_limits[d] =
                MIN(settings.grid_limits[d], grid_limits[d]);
}

bool gpusim_choose_card(const char *name)
{
    return choose_card(name);
}

int gpusim_capability(void)
{
    return settings.card.capability;
}

const char *gpusim_take_counts(uint64_t counts[COUNTS])
{
    struct kernel *first = counts_wanted ? take_first_counted() : NULL;
    counted_from = host_view;
    if (!first)
        return NULL;
    memcpy(counts, first->counts, sizeof first->counts);
    memset(first->counts, 0, sizeof first->counts);
    return first->program->name;
}
