// Tangled from chapters/92-simulator.nw; edit that file.
// Requests, sectors, bank passes and atomics, for each kernel.
#include "simulator/machine.h"
#include <set>
#include <stdio.h>

namespace sim
{
static std::vector<std::pair<Address, kernel_counts>> tallies;
static uint64_t *counts; // those of the running kernel

static unsigned busiest_bank(const Request *const *lanes, unsigned count)
{
    std::set<uintptr_t> words;
    for (const Request *const *r = lanes; r < lanes + count; r++)
        for (size_t byte = 0; *r && byte < (*r)->bytes; byte += 4)
            words.insert(((*r)->address + byte) / 4);
    unsigned in_bank[32] = {}, most = 0;
    for (uintptr_t word : words)
        most = std::max(most, ++in_bank[word % 32]);
    return most;
}

static bool in_pairs(const Request *const *lanes, int apart)
{
    for (int i = 0; i < warpSize; i++)
        if (lanes[i] && lanes[i ^ apart] &&
            lanes[i]->address != lanes[i ^ apart]->address)
            return false;
    return true;
}

static unsigned passes(const Request *const *lanes, size_t bytes, bool load)
{
    unsigned part = bytes > 8 ? 8 : bytes > 4 ? 16 : 32, total = 0;
    if (load && part < 32 && (in_pairs(lanes, 1) || in_pairs(lanes, 2)))
        part *= 2;
    for (unsigned first = 0; first < warpSize; first += part)
        total += busiest_bank(lanes + first, part);
    return total;
}

void count_request(Thread *const *group, unsigned size)
{
    const Request &first = group[0]->request;
    const Request *by_lane[warpSize] = {};
    std::set<uintptr_t> sectors;
    for (unsigned i = 0; i < size; i++) {
        by_lane[group[i]->id % warpSize] = &group[i]->request;
        sectors.insert(group[i]->request.address / 32);
    }
    bool load = first.kind == LOAD;
    if (first.kind == ATOMIC) {
        counts[ATOMIC_REQUESTS] += 1;
        counts[ATOMICS] += size;
    } else if (first.shared) {
        counts[load ? SHARED_LOAD_PASSES : SHARED_STORE_PASSES] +=
            passes(by_lane, first.bytes, load);
    } else {
        counts[load ? LOAD_REQUESTS : STORE_REQUESTS] += 1;
        counts[load ? LOAD_SECTORS : STORE_SECTORS] += sectors.size();
    }
}

void begin_counts()
{
    if (!counting)
        return;
    Address kernel = launched.shape.kernel;
    auto same = [&](const auto &tally) { return tally.first == kernel; };
    auto tally = std::find_if(tallies.begin(), tallies.end(), same);
    if (tally == tallies.end()) {
        tally = tallies.insert(tally, {kernel, {}});
        snprintf(tally->second.name, sizeof tally->second.name, "%s",
                 kernel_name(kernel).c_str());
    }
    counts = tally->second.counts;
    counts[LAUNCH_COUNT]++;
}
} // namespace sim

int simulator_take_counts(kernel_counts *to)
{
    int count = 0;
    if (sim::tallies.size() > MOST_KERNELS)
        die(WRONG, "one rung may count at most %d kernels", MOST_KERNELS);
    for (const auto &tally : sim::tallies)
        to[count++] = tally.second;
    sim::tallies.clear();
    return count;
}
