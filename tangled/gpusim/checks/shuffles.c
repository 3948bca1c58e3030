// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/checks.h"

static void left_out(OBSERVER, AT_LANE)
{
    fault(w, in, lane,
          "its own lane is absent from the mask 0x%08x\nevery lane that makes "
          "the "
          "call must be named in its mask",
          w->members[lane]);
}

static void deadlocked(OBSERVER, AT_LANE)
{
    if (w->meeting)
        fault(
            w, in, lane,
            "a lane named in its mask never arrives: the mask is 0x%08x, and "
            "lanes 0x%08x are absent or give another\nname only the lanes that "
            "make the call, or let every lane make it",
            w->members[lane], w->members[lane] & w->live & ~w->meeting);
}

void check_shuffles(struct device *d)
{
    add_monitor(
        d, sizeof(struct monitor),
        (struct monitor){{.left_out = left_out, .deadlocked = deadlocked}});
}
