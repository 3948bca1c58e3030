// Tangled from the chapter booking; edit that.
#include "booking/job.h"
#include "harness/gpu.h"
#include <stdlib.h>
#include <string.h>

static void reference(struct job *job)
{
    struct view v = job->host;
    struct {
        int8_t left[LEGS];
        uint32_t requests;
    } *groups = allocate(v.groups, sizeof *groups);
    for (size_t g = 0; g < v.groups; g++)
        memset(groups[g].left, v.capacity[g], LEGS), groups[g].requests = 0;
    for (size_t i = 0; i < v.requests; i++) {
        struct wish w = v.wish[i];
        int8_t *left = groups[v.group[i]].left + w.first;
        bool over = false;
        __builtin_prefetch(&groups[v.group[smaller(i + 16, v.requests - 1)]]);
        for (int leg = 0; leg < w.legs; leg++)
            over |= (left[leg] = (int8_t)(left[leg] - w.seats)) < 0;
        for (int leg = 0; leg < w.legs && over; leg++)
            left[leg] = (int8_t)(left[leg] + w.seats);
        job->expected[i] = !over;
        job->largest_group +=
            ++groups[v.group[i]].requests > job->largest_group;
    }
    free(groups);
}

double job_bytes(const size_t *size, enum device device)
{
    if (size[1] > MOST_BATCHES || size[2] > MOST_REQUESTS)
        die(BAD_INPUT, "B and R must be at most %d", MOST_BATCHES);
    return 60.0 * CLASSES * size[0] +
           (device == GPU ? 55.0 : 18.0) * size[1] * size[2];
}

struct job *job_with_trains(size_t count)
{
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.train_count = count,
                        .trains = allocate(count, sizeof(struct train)),
                        .host.capacity = allocate(count, CLASSES)};
    memset(job->trains, 0, count * sizeof(struct train));
    memset(job->host.capacity, 0, count * CLASSES);
    return job;
}

static void make_room(struct view *v, size_t requests,
                      void *(*get)(size_t, size_t))
{
    v->starts = get(v->batches + 1, sizeof *v->starts);
    v->totals = get(v->batches, sizeof *v->totals);
    v->group = get(requests, sizeof *v->group);
    v->wish = get(requests, sizeof *v->wish);
    v->granted = get(requests, 1);
}

void add_batches_to(struct job *job, size_t count, size_t longest)
{
    job->host.batches = count;
    make_room(&job->host, count * longest, allocate);
    job->host.starts[0] = 0;
}

struct job *job_ready(struct job *job)
{
    struct view h = job->host, *g = &job->gpu;
    job->expected = allocate(h.requests, 1);
    reference(job);
    if (device_in_use(GPU)) {
        *g = h;
        make_room(g, h.requests, gpu_allocate);
        g->capacity = gpu_allocate(h.groups, 1);
        gpu_upload(g->capacity, h.capacity, h.groups);
        gpu_upload(g->starts, h.starts, (h.batches + 1) * sizeof *h.starts);
        gpu_upload(g->group, h.group, h.requests * sizeof *h.group);
        gpu_upload(g->wish, h.wish, h.requests * sizeof *h.wish);
    }
    return job;
}

void job_poison(struct job *job, const struct rung *rung)
{
    struct view h = job->host;
    if (rung->device == GPU) {
        gpu_fill(job->gpu.granted, 0xff, h.requests);
        gpu_fill(job->gpu.totals, 0xff, h.batches * sizeof *h.totals);
    } else {
        memset(h.granted, 0xff, h.requests);
        memset(h.totals, 0xff, h.batches * sizeof *h.totals);
    }
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    struct view h = job->host;
    struct verdict v = {.notes = {{"groups", h.groups},
                                  {"span", job->largest_group},
                                  {"granted", 0}}};
    if (rung->device == GPU) {
        gpu_download(h.granted, job->gpu.granted, h.requests);
        gpu_download(h.totals, job->gpu.totals, h.batches * sizeof *h.totals);
    }
    for (size_t b = 0; b < h.batches; b++) {
        // check batch b
        size_t first = h.starts[b], count = h.starts[b + 1] - first;
        uint64_t successes = 0, sold = 0;
        for (size_t i = first; i < first + count; i++) {
            successes += job->expected[i];
            sold +=
                (uint64_t)job->expected[i] * h.wish[i].seats * h.wish[i].legs;
        }
        v.notes[2].value += successes;
        bool same =
            memcmp(h.granted + first, job->expected + first, count) == 0;
        if ((!same || h.totals[b] != (successes << 32 | sold)) &&
            v.error++ == 0)
            snprintf(v.why, sizeof v.why, "batch %zu has the wrong %s", b,
                     same ? "totals" : "decisions");
    }
    v.right = v.error == 0;
    return v;
}

struct work job_work(const struct job *job, const struct rung *rung)
{
    (void)rung;
    return (struct work){job->host.requests, "request"};
}

static void release(struct view v, void (*drop)(void *))
{
    drop(v.capacity), drop(v.starts), drop(v.group);
    drop(v.wish), drop(v.granted), drop(v.totals);
}

void job_destroy(struct job *job)
{
    release(job->host, free), release(job->gpu, gpu_free);
    if (job->text)
        fclose(job->text);
    free(job->trains), free(job->expected), free(job);
}
