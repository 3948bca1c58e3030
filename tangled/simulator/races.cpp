// Tangled from chapters/92-simulator.nw; edit that file.
// Finding unordered accesses to shared memory.
#include "simulator/machine.h"

namespace sim
{
static uint32_t clock_now = 1, last_barrier = 1;

void order_block()
{
    last_barrier = ++clock_now;
}

void order_lanes(Thread &t, unsigned lanes)
{
    ++clock_now;
    for (int i = 0; i < warpSize; i++)
        if (lanes >> i & 1)
            t.met[i] = clock_now;
}

static bool in_my_warp(const Stamp &s)
{
    return s.thread / warpSize == running->id / warpSize;
}

static bool ordered(const Stamp &s)
{
    return s.time < last_barrier || s.thread == running->id ||
           (in_my_warp(s) && s.time < running->met[s.thread % warpSize]);
}

static void remember(Stamp (&two)[2], const Stamp &mine)
{
    bool keep_second =
        !ordered(two[1]) && !in_my_warp(two[1]) && in_my_warp(two[0]);
    if (!ordered(two[0]) && !keep_second)
        two[1] = two[0];
    two[0] = mine;
}

void check_race(Buffer &buffer, size_t offset, size_t bytes, Kind kind,
                Address from)
{
    Stamp mine = {clock_now, running->id, from};
    for (size_t at = offset; at < offset + bytes; at++) {
        Cell &cell = buffer.cells[at];
        // define require, which stops at an unordered access
        auto require = [&](const Stamp &s, Kind earlier) {
            if (!ordered(s))
                fault(from,
                      "race: %s of byte %zu of %s, with no barrier since %s by "
                      "%s (%s)",
                      verb(kind), at, name_of(buffer).c_str(), verb(earlier),
                      name_of(threads[s.thread]).c_str(),
                      line_of(s.from).c_str());
        };
        require(cell.store, STORE);
        for (int i = 0; i < 2 && kind != LOAD; i++)
            require(cell.loads[i], LOAD);
        for (int i = 0; i < 2 && kind != ATOMIC; i++)
            require(cell.atomics[i], ATOMIC);
        if (kind == STORE)
            cell.store = mine;
        else
            remember(kind == LOAD ? cell.loads : cell.atomics, mine);
    }
}
} // namespace sim
