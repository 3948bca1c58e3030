// Tangled from the chapter booking; edit that.
#include "booking/rules.h"
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static void add_up(struct view v)
{
#pragma omp parallel for
    for (size_t batch = 0; batch < v.batches; batch++) {
        unsigned long long total = 0;
        for (size_t i = v.starts[batch]; i < v.starts[batch + 1]; i++)
            total += v.granted[i] * total_of(v.wish[i]);
        v.totals[batch] = total;
    }
}

void cpu_serial(struct job *job)
{
    struct view v = job->host;
    uint8_t *booked = memset(allocate(v.groups, LEGS), 0, v.groups * LEGS);
    for (size_t i = 0; i < v.requests; i++)
        v.granted[i] = book(booked + (size_t)v.group[i] * LEGS,
                            v.capacity[v.group[i]], v.wish[i]);
    add_up(v);
    free(booked);
}

uint64_t *sort_some(struct view v, size_t low, size_t count, uint32_t *ends)
{
    memset(ends, 0, (count + 1) * sizeof *ends);
    for (size_t i = 0; i < v.requests; i++)
        if (v.group[i] - low < count)
            ends[v.group[i] - low + 1]++;
    for (size_t g = 0; g < count; g++)
        ends[g + 1] += ends[g];
    uint64_t *tickets = allocate(ends[count] + 1, sizeof *tickets);
    for (size_t i = 0; i < v.requests; i++)
        if (v.group[i] - low < count)
            tickets[ends[v.group[i] - low]++] = ticket_for(v.wish[i], i);
    return tickets;
}

void cpu_sorted(struct job *job)
{
    struct view v = job->host;
    size_t parts = omp_get_max_threads();
#pragma omp parallel for
    for (size_t part = 0; part < parts; part++) {
        size_t low = v.groups * part / parts;
        size_t count = v.groups * (part + 1) / parts - low;
        uint32_t *ends = allocate(count + 1, sizeof *ends);
        uint64_t *tickets = sort_some(v, low, count, ends);
        for (size_t g = 0; g < count; g++)
            decide_group(v.granted, v.capacity[low + g], tickets,
                         g ? ends[g - 1] : 0, ends[g]);
        free(ends), free(tickets);
    }
    add_up(v);
}
