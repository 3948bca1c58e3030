// Tangled from the chapter parperf; edit that.
#include "parperf/core/core.h"
#include <omp.h>
#include <pthread.h>

const char *pp_status_text(pp_status status)
{
    switch (status) {
    case PP_OK: return "no error";
    case PP_BAD_ARGUMENT: return "an argument breaks the function's contract";
    case PP_NO_MEMORY: return "there is no memory for working space";
    case PP_NO_DEVICE: return "there is no GPU, or no driver or code for one";
    case PP_SMALL_WORK: return "the working space is too small";
    case PP_UNSUPPORTED: return "this GPU cannot run these kernels";
    case PP_CUDA_ERROR: return "CUDA reported an error";
    case PP_OVERFLOW: return "some results are too large for their type";
    }
    return "unknown status";
}

static void dismiss_threads(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(dismiss_threads, NULL, NULL);
}

static uintptr_t end_of(struct pp_span s)
{
    return s.start + (s.rows - 1) * s.pitch + s.width;
}

static bool meet(struct pp_span a, struct pp_span b)
{
    if (!a.rows || !b.rows || end_of(a) <= b.start || end_of(b) <= a.start)
        return false;
    if (a.rows > b.rows)
        return meet(b, a);
    for (size_t i = 0; i < a.rows; i++) {
        uintptr_t row = a.start + i * a.pitch, first_end = b.start + b.width;
        size_t j = row < first_end ? 0 : (row - first_end) / b.pitch + 1;
        if (j < b.rows && b.start + j * b.pitch < row + a.width)
            return true;
    }
    return false;
}

bool pp_apart(size_t written, size_t count, const struct pp_span *spans)
{
    for (size_t i = 0; i < written; i++)
        for (size_t j = i + 1; j < count; j++)
            if (meet(spans[i], spans[j]))
                return false;
    return true;
}
