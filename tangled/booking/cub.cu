// Tangled from chapters/19-booking.nw; edit that file.
#include "booking/rules.h"
#include "harness/launch.cuh"
#include <cub/device/device_radix_sort.cuh>

extern "C" void sort_by_group(uint32_t *keys, uint64_t *sorted, struct view v,
                              const uint64_t *tickets, void *room,
                              size_t *bytes)
{
    int bits = 1;
    while ((v.groups - 1) >> bits)
        bits++;
    CUDA(cub::DeviceRadixSort::SortPairs(room, *bytes, v.group, keys, tickets,
                                         sorted, (int)v.requests, 0, bits));
    note_library("CUB %d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
                 CUB_SUBMINOR_VERSION);
}
