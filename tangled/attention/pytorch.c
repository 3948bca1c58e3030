// Tangled from the chapter attention; edit that.
#include "attention/pytorch.h"
#include "harness/options.h"
#include "harness/python.h"
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static char loaded[160]; // the line that described the helper's job

void ask_pytorch(const struct torch_job *job)
{
    static char chosen[160];
    char line[sizeof loaded];
    struct heads h = job->h;
    size_t each = element_bytes(h.precision), all = each * h.count;
    size_t of_r = all * h.m * h.dv, back = strcmp(job->pass, "forward") != 0;
    size_t bytes[] = {all * h.m * h.dk, all * h.n * h.dk, all * h.n * h.dv,
                      each * job->biases * h.m * h.n, back * of_r};
    const void *inputs[] = {h.q, h.k, h.v, h.mask, job->dr};
    FILE *questions = python_helper("attention");
    snprintf(line, sizeof line, "%s %s %s %zu %d %u %u %u %u %u %u %d %d\n",
             job->where, job->ways, job->pass, each, h.causal, h.count,
             job->biases, h.m, h.n, h.dk, h.dv, omp_get_max_threads(),
             !options.warm);
    if (strcmp(line, loaded) != 0) {
        pytorch_forget(NULL);
        fputs(line, questions);
        for (int e = 0; e < 5; e++)
            if (bytes[e])
                fwrite(inputs[e], 1, bytes[e], questions);
        hear_helper(chosen, sizeof chosen);
        memcpy(loaded, line, sizeof line);
    }
    fputs("run\n", questions);
    hear_helper(line, sizeof line);
    read_helper(h.r, of_r);
    for (int e = 0; e < 4 && back; e++)
        read_helper(job->gradients[e], bytes[e]);
    claim_seconds(strtod(line, NULL));
    note_library("%s", chosen);
}

void pytorch_forget(struct job *job)
{
    (void)job, *loaded = '\0';
}
