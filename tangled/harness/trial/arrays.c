// Tangled from the chapter harness; edit that.
#include "harness/arrays.h"
#include "harness/gpu.h"
#include "harness/options.h"
#include <stdlib.h>
#include <string.h>

enum { HEAD = (sizeof(struct job_arrays) + 63) / 64 * 64 };

struct job_arrays *arrays_of(const struct job *job)
{
    return (struct job_arrays *)((char *)job - HEAD);
}

static struct job *describe(const size_t *size)
{
    size_t bytes = HEAD + options.problem->layout(size, NULL, NULL);
    char *both = memset(allocate(bytes, 1), 0, bytes);
    struct job *job = (struct job *)(both + HEAD);
    options.problem->layout(size, job, arrays_of(job));
    return job;
}

void declare_array(struct job_arrays *all, struct job_array new)
{
    for (int i = 0; new.output &&i < all->count; i++)
        if (strcmp(all->list[i].name, new.output) == 0) {
            new.axes = all->list[i].axes;
            memcpy(new.shape, all->list[i].shape, sizeof new.shape);
        }
    if (!new.axes)
        die(WRONG, "job.def: no %s comes before %s", new.output, new.name);
    if (all->count == MOST_ARRAYS)
        die(WRONG, "job.def: a job has at most %d arrays", MOST_ARRAYS);
    all->list[all->count++] = new;
}

double bytes_for_job(const size_t *size, enum device device)
{
    const struct problem *p = options.problem;
    double bytes = p->bytes ? p->bytes(size, device) : 0;
    if (!p->layout)
        return bytes;
    struct job *job = describe(size);
    bytes += arrays_of(job)->scratch[device];
    EACH_ARRAY (a, job)
        bytes += (device == GPU ? a->gpu : a->host) ? bytes_in_array(a) : 0;
    free(arrays_of(job));
    return bytes;
}

static void set_bytes(char *to, int byte, size_t bytes)
{
    const size_t piece = 1 << 18;
#pragma omp parallel for if (bytes > piece)
    for (size_t at = 0; at < bytes; at += piece)
        memset(to + at, byte, smaller(piece, bytes - at));
}

static void fill_at_random(const struct job_array *a, uint64_t seed)
{
    size_t bytes = (size_t)bytes_in_array(a);
    if (a->type == OF_FLOAT) {
        fill_signed(*a->host, bytes / sizeof(float), seed);
        return;
    }
#pragma omp parallel for if (bytes > 1 << 18)
    for (size_t at = 0; at < bytes; at += 8) {
        uint64_t bits = random_bits(seed, at / 8);
        double x = (double)(bits >> 11) * 0x1p-52 - 1;
        const void *from = a->type == OF_DOUBLE ? (void *)&x : &bits;
        memcpy((char *)*a->host + at, from, smaller(8, bytes - at));
    }
}

struct job *open_job(const size_t *size)
{
    struct job *job = describe(size);
    EACH_ARRAY (a, job) {
        size_t bytes = (size_t)bytes_in_array(a);
        if (a->host)
            *a->host = allocate(bytes, 1);
        if (a->host && a->use == AS_SPACE)
            set_bytes(*a->host, 0, bytes);
    }
    return job;
}

struct job *ready_job(struct job *job)
{
    if (options.problem->reference)
        options.problem->reference(job);
    if (!device_in_use(GPU))
        return job;
    EACH_ARRAY (a, job) {
        size_t bytes = (size_t)bytes_in_array(a);
        if (a->gpu && bytes)
            *a->gpu = gpu_allocate(bytes, 1);
        if (a->gpu && bytes && a->use == AS_SPACE)
            gpu_fill(*a->gpu, 0, bytes);
    }
    upload_inputs(job);
    return job;
}

struct job *generate_job(const size_t *size, uint64_t seed)
{
    struct job *job = open_job(size);
    int inputs = 0;
    if (options.problem->generate)
        options.problem->generate(job, seed);
    else
        EACH_ARRAY (a, job)
            if (a->use == AS_INPUT)
                fill_at_random(a, random_bits(seed, inputs++));
    return ready_job(job);
}

struct job *job_from_seed(const size_t *size, uint64_t seed)
{
    const struct problem *p = options.problem;
    return p->create ? p->create(size, seed) : generate_job(size, seed);
}

void close_job(struct job *job)
{
    if (options.problem->destroy)
        options.problem->destroy(job);
    if (!options.problem->layout)
        return;
    EACH_ARRAY (a, job) {
        free(a->host ? *a->host : NULL);
        gpu_free(a->gpu ? *a->gpu : NULL);
    }
    free(arrays_of(job));
}

void upload_inputs(struct job *job)
{
    EACH_ARRAY (a, job)
        if (a->use == AS_INPUT && a->gpu && *a->gpu)
            gpu_upload(*a->gpu, *a->host, (size_t)bytes_in_array(a));
}

void download_outputs(struct job *job)
{
    EACH_ARRAY (a, job)
        if (a->use == AS_OUTPUT && *a->gpu)
            gpu_download(*a->host, *a->gpu, (size_t)bytes_in_array(a));
}

void poison_for_rung(struct job *job, const struct rung *rung)
{
    bool on_gpu = rung->device == GPU;
    if (options.problem->layout)
        EACH_ARRAY (a, job) {
            bool whole = a->type == OF_SIGNED || a->type == OF_UNSIGNED;
            bool in = a->use == AS_INPUT, out = a->use == AS_OUTPUT;
            int byte = whole ? 0x7e : NAN_BYTE;
            if (out && (!on_gpu || rung->downloads))
                set_bytes(*a->host, byte, (size_t)bytes_in_array(a));
            if (on_gpu && (out || (in && rung->uploads)) && *a->gpu)
                gpu_fill(*a->gpu, byte, (size_t)bytes_in_array(a));
        }
    if (options.problem->poison)
        options.problem->poison(job, rung);
}

void pin_arrays_of(struct job *job)
{
    EACH_ARRAY (a, job)
        if (a->host && a->gpu && *a->gpu && !gpu_is_pinned(*a->host)) {
            gpu_pin(*a->host, (size_t)bytes_in_array(a), true);
            a->pinned = true;
        }
}

void unpin_arrays_of(struct job *job)
{
    EACH_ARRAY (a, job) {
        if (a->pinned)
            gpu_pin(*a->host, (size_t)bytes_in_array(a), false);
        a->pinned = false;
    }
}
