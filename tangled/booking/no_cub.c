// Tangled from chapters/19-booking.nw; edit that file.
#include "booking/rules.h"
#include "harness/gpu.h"
#include <stdlib.h>

struct pair {
    uint32_t key;
    uint64_t ticket; // its position is on top, which keeps the sort stable
};

static int in_order(const void *a, const void *b)
{
    const struct pair *x = a, *y = b;
    if (x->key != y->key)
        return x->key < y->key ? -1 : 1;
    return (x->ticket > y->ticket) - (x->ticket < y->ticket);
}

void sort_by_group(uint32_t *keys, uint64_t *sorted, struct view v,
                   const uint64_t *tickets, void *room, size_t *bytes)
{
    size_t n = v.requests;
    *bytes = 8;
    if (!room)
        return;
    uint32_t *k = allocate(n, sizeof *k);
    uint64_t *t = allocate(n, sizeof *t);
    struct pair *pairs = allocate(n, sizeof *pairs);
    gpu_download(k, v.group, n * sizeof *k),
        gpu_download(t, tickets, n * sizeof *t);
    for (size_t i = 0; i < n; i++)
        pairs[i] = (struct pair){k[i], t[i]};
    qsort(pairs, n, sizeof *pairs, in_order);
    for (size_t i = 0; i < n; i++)
        k[i] = pairs[i].key, t[i] = pairs[i].ticket;
    gpu_upload(keys, k, n * sizeof *k), gpu_upload(sorted, t, n * sizeof *t);
    free(k), free(t), free(pairs);
    note_library("no CUB: sorted on the host");
}
