// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/checks.h"

struct observer *add_checks(struct device *d)
{
    const bool *off = d->settings.off;
    struct observer *order = follow_order(d);
    struct observer *streams = check_streams(d, check_races(d, order));
    check_addresses(d), check_clusters(d, order);
    if (!off[BARRIERS])
        check_barriers(d);
    if (!off[SHUFFLES])
        check_shuffles(d);
    if (!off[HANGS])
        check_hangs(d);
    if (!off[STACK])
        check_stack(d);
    if (!off[ASYNC_COPIES])
        check_proxies(d), check_accumulators(d);
    if (!off[UNINITIALISED] || !off[SHUFFLES])
        check_unset(d);
    return check_host(d, streams);
}
