// Tangled from the chapter first-program; edit that.
#include "first-program/job.h"
#include "harness/gpu.h"
#include <math.h>
#include <string.h>

enum kind { PAGEABLE, PINNED, RESIDENT, MANAGED };
#define RUNG_LIST "first-program/rungs.def"
#include "harness/table.h"

void cpu_serial(struct job *job)
{
    for (size_t i = 0; i < job->n; i++) {
        float sum = 1;
        for (int term = 0; term < job->k; term++)
            sum = sum * job->x[i] + 1;
        job->y[i] = sum;
    }
}

static void reference(struct job *job)
{
#pragma omp parallel for
    for (size_t i = 0; i < job->n; i++)
        job->expected[i] = (1 - pow(job->x[i], job->k + 1)) / (1.0 - job->x[i]);
}

static double bound(const struct job *job, size_t i)
{
    return 0x1p-23 * job->k * fmin(job->k + 1, 1 / (1.0 - fabsf(job->x[i])));
}

static void set_pinned(struct job *job, bool wanted)
{
#if HAVE_cuda
    if (job->pinned != wanted)
        pin_arrays(job, wanted);
#endif
    job->pinned = wanted;
}

static void set_managed(struct job *job, bool wanted)
{
    if (!wanted) {
        gpu_free(job->managed_x), gpu_free(job->managed_y);
        job->managed_x = job->managed_y = NULL;
    }
#if HAVE_cuda
    if (wanted)
        fill_managed(job);
#endif
}

static void poison(struct job *job, const struct rung *rung)
{
    set_pinned(job, rung->kind == PINNED || rung->kind == RESIDENT);
    set_managed(job, rung->kind == MANAGED);
    if (rung->kind == RESIDENT)
        upload_inputs(job);
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    if (rung->kind == MANAGED)
        memcpy(job->y, job->managed_y, job->n * sizeof(float));
    return compare_with_reference(job);
}

static void destroy(struct job *job)
{
    set_pinned(job, false), set_managed(job, false);
}

static size_t usual_terms(enum device device)
{
    return device == GPU ? 2048 : 64;
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "first-program",
        .about = "1 + x + ... + x^K for N floats, to the GPU and back.",
        .dimensions = "N K",
        .largest = (size_t)1 << 36,
        .usual = {"65536x2048", "67108864x2048"},
        .small = "1x1,3x40,257x2,5003x7",
        .large = "2147483659x3",
        .rungs = rungs,
        .layout = job_layout,
        .reference = reference,
        .bound = bound,
        .poison = poison,
        .check = check,
        .destroy = destroy,
        .last_dimension = usual_terms,
    };
    return harness_main(&problem, argc, argv);
}
