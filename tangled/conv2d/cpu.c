// Tangled from the chapter conv2d; edit that.
#include "conv2d/job.h"
#include "parperf/convolve/pp_convolve.h"
#include "parperf/core/streaming.h"
#include <string.h>

void cpu_registers(struct job *job)
{
    size_t w = job->w;
    require_success(
        pp_convolve_cpu(w, w, job->m, w, job->k, job->filter, job->c, w));
}

void cpu_copy(struct job *job)
{
    size_t count = job->w * job->w, piece = 65536, streams = knob("streams");
#pragma omp parallel
    {
#pragma omp for schedule(dynamic) nowait
        for (size_t first = 0; first < count; first += piece) {
            const int32_t *from = job->m + first;
            int32_t *to = job->c + first;
            size_t length = smaller(piece, count - first);
            if (streams == 1 || length < piece)
                memcpy(to, from, length * sizeof *to);
            else
                for (size_t e = 0; e < piece / streams; e += LANES)
                    for (size_t at = e; at < piece; at += piece / streams)
                        stream(to + at, *(const unaligned *)(from + at));
        }
        finish_streaming();
    }
}

void cpu_madds(struct job *job)
{
    pp_cpu_multiply_adds(INT32, multiply_adds(job), CHAINS);
}
