// Tangled from the chapter attention; edit that.
#include "attention/pytorch.h"
#include "harness/options.h"
#include "harness/python.h"
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static char loaded[160]; // the line that described the helper's job

void ask_pytorch(struct heads h, const char *where, const char *ways)
{
    static char chosen[160];
    char line[sizeof loaded];
    size_t each = element_bytes(h.precision) * h.count;
    FILE *questions = python_helper("attention");
    snprintf(line, sizeof line, "%s %s %zu %d %u %u %u %u %u %d %d\n", where,
             ways, element_bytes(h.precision), h.causal, h.count, h.m, h.n,
             h.dk, h.dv, omp_get_max_threads(), !options.warm);
    if (strcmp(line, loaded) != 0) {
        pytorch_forget(NULL);
        fputs(line, questions);
        fwrite(h.q, each * h.dk, h.m, questions);
        fwrite(h.k, each * h.dk, h.n, questions);
        fwrite(h.v, each * h.dv, h.n, questions);
        hear_helper(chosen, sizeof chosen);
        memcpy(loaded, line, sizeof line);
    }
    fputs("run\n", questions);
    hear_helper(line, sizeof line);
    read_helper(h.r, each * h.dv * h.m);
    claim_seconds(strtod(line, NULL));
    note_library("%s", chosen);
}

void pytorch_forget(struct job *job)
{
    (void)job, *loaded = '\0';
}
