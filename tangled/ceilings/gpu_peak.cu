// Tangled from the chapter ceilings; edit that.
#include "ceilings/peak.h"
#include "harness/library.h"
#include <numeric>

static unsigned *tallies, fetched[TALLIES];

void gpu_multiply_adds(enum arithmetic type, size_t count)
{
    if (!tallies) {
        tallies = (unsigned *)gpu_allocate(TALLIES, sizeof *tallies);
        gpu_fill(tallies, 0, sizeof fetched);
    }
    require_success(pp_tally_multiply_adds(type, count, tallies));
}

double gpu_multiply_adds_done(void)
{
    if (!tallies)
        return 0;
    gpu_download(fetched, tallies, sizeof fetched);
    gpu_fill(tallies, 0, sizeof fetched);
    return std::accumulate(fetched, fetched + TALLIES, 0.0);
}
