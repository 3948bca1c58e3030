// Tangled from chapters/92-simulator.nw; edit that file.
// Launches, blocks and barriers.
#include "simulator/machine.h"
#include <numeric>

namespace sim
{
Launch launched;
Thread threads[MOST_THREADS];

static void check_extent(const char *what, dim3 size, const int *most)
{
    unsigned sides[] = {size.x, size.y, size.z};
    for (int d = 0; d < 3; d++)
        if (sides[d] < 1 || sides[d] > (unsigned)most[d])
            fault(launched.shape.from, "the %s's %c is %u; it must be 1 to %d",
                  what, 'x' + d, sides[d], most[d]);
}

static unsigned block_size()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

void launch_bounds(unsigned most, unsigned)
{
    if (block_size() > most)
        fault(launched.shape.from, "a block has %u threads; the most is %u",
              block_size(), most);
}

static void check_shape()
{
    check_extent("grid", gridDim, properties.maxGridSize);
    check_extent("block", blockDim, properties.maxThreadsDim);
    launch_bounds(MOST_THREADS);
    check_shared_size(launched.shape.shared, true);
}

static void check_arrival(const Thread &t, const Thread &first)
{
    if (t.state == AT_MEETING)
        fault_of(t, t.waits_at, "a lane named in its mask never arrives");
    if (t.state == AT_BARRIER && t.place != first.place)
        fault_of(t, t.waits_at,
                 "it waits at this barrier, and %s at another (%s)",
                 name_of(first).c_str(), line_of(first.waits_at).c_str());
    if (t.state == FINISHED && first.state == AT_BARRIER &&
        t.last_store > first.place)
        fault_of(t, first.waits_at,
                 "it went round this barrier, where %s waits",
                 name_of(first).c_str());
}

static int votes, votes_at_opening;

int barrier(bool vote, Address from)
{
    votes += vote;
    running->waits_at = from;
    pause(AT_BARRIER);
    return votes_at_opening;
}

static bool open_barrier(unsigned count)
{
    Thread *end = threads + count;
    auto waiting = [](const Thread &t) { return t.state != FINISHED; };
    const Thread *first = std::find_if(threads, end, waiting);
    if (first == end)
        return false;
    for (const Thread *t = threads; t < end; t++)
        check_arrival(*t, *first);
    for (Thread *t = threads; t < end; t++) {
        t->state = waiting(*t) ? READY : FINISHED;
        t->last_store.clear();
    }
    votes_at_opening = votes, votes = 0;
    order_block();
    return true;
}

static uint3 unflatten(size_t id, dim3 size)
{
    return {unsigned(id % size.x), unsigned(id / size.x % size.y),
            unsigned(id / size.x / size.y)};
}

static void run_block(size_t block)
{
    blockIdx = unflatten(block, gridDim);
    unsigned count = block_size();
    begin_shared_memory();
    for (unsigned id = 0; id < count; id++) {
        Thread &t = threads[id];
        t.id = id, t.index = unflatten(id, blockDim), t.state = READY;
        t.place.clear(), t.last_store.clear(), t.copies.clear();
    }
    for (bool moved = true; moved;) {
        moved = false;
        for (unsigned first = 0; first < count; first += warpSize)
            moved |=
                step_warp(threads + first, smaller(warpSize, count - first));
        moved = moved || open_barrier(count);
    }
}

void run(const Shape &shape, void (*body)(void *), void *argument)
{
    launched = {shape, body, argument, launched.serial + 1};
    gridDim = shape.grid, blockDim = shape.block;
    check_shape();
    begin_counts();
    std::vector<size_t> order((size_t)gridDim.x * gridDim.y * gridDim.z);
    std::iota(order.begin(), order.end(), 0);
    for (size_t i = order.size() - 1; i > 0; i--)
        std::swap(order[i], order[random_bits(seed + launched.serial, i) % i]);
    for (size_t block : order)
        run_block(block);
    launched.shape.kernel = nullptr;
}
} // namespace sim
