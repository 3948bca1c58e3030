// Tangled from chapters/92-simulator.nw; edit that file.
// The lanes of a warp: moving in step, and meeting to exchange values.
#include "simulator/machine.h"

namespace sim
{
unsigned lane()
{
    return running->id % warpSize;
}

const Offers &meet(unsigned mask, uint64_t value, bool orders, Address from)
{
    if (!(mask >> lane() & 1))
        fault(from, "its own lane is not in the mask 0x%08x", mask);
    running->mask = mask, running->value = value, running->orders = orders;
    running->waits_at = from;
    pause(AT_MEETING);
    return running->offers;
}

static void try_meeting(Thread *lanes, unsigned count, unsigned caller)
{
    if (lanes[caller].state != AT_MEETING)
        return;
    unsigned mask = lanes[caller].mask;
    Offers offers = {};
    std::fill_n(offers.values, warpSize, UINT64_MAX);
    for (unsigned i = 0; i < count; i++) {
        if (!(mask >> i & 1) || lanes[i].state == FINISHED)
            continue;
        if (lanes[i].state != AT_MEETING || lanes[i].mask != mask)
            return;
        offers.present |= 1U << i;
        offers.values[i] = lanes[i].value;
    }
    for (unsigned i = 0; i < count; i++)
        if (offers.present >> i & 1) {
            lanes[i].offers = offers, lanes[i].state = READY;
            if (lanes[caller].orders)
                order_lanes(lanes[i], offers.present);
        }
}

bool step_warp(Thread *lanes, unsigned count)
{
    Thread *group[warpSize];
    unsigned size = 0;
    for (Thread *t = lanes; t < lanes + count; t++) {
        if (t->state != READY)
            continue;
        if (counting && size && t->place < group[0]->place)
            size = 0;
        if (!counting || !size || t->place == group[0]->place)
            group[size++] = t;
    }
    if (size && group[0]->request.bytes)
        count_request(group, size);
    for (unsigned i = 0; i < size; i++)
        resume(*group[i]);
    for (unsigned i = 0; size && i < count; i++)
        try_meeting(lanes, count, i);
    return size > 0;
}
} // namespace sim
