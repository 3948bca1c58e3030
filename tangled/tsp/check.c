// Tangled from the chapter tsp; edit that.
#include "tsp/packed.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double exact_optimum(const struct job *job)
{
    size_t n = job->n, others = n - 1;
    if (n > 17 || n == 1)
        return n == 1 ? 0 : NAN;
    size_t all = ((size_t)1 << others) - 1;
    double *path = allocate((all + 1) * others, sizeof *path), best = INFINITY;
    for (size_t set = 1; set <= all; set++)
        for (size_t end = 0; end < others; end++) {
            size_t rest = set & ~((size_t)1 << end);
            const float *to_end = job->table + (end + 1) * n;
            double least = rest ? INFINITY : to_end[0];
            for (size_t c = 0; c < others && rest != set; c++)
                if (rest >> c & 1)
                    least =
                        fmin(least, path[rest * others + c] + to_end[c + 1]);
            path[set * others + end] = least;
            if (set == all)
                best = fmin(best, least + to_end[0]);
        }
    free(path);
    return best;
}

double length_of(const struct job *job, const uint32_t *tour)
{
    bool seen[MOST_CITIES] = {0};
    double length = 0;
    for (int i = 0; i < job->n; i++) {
        if (tour[i] >= (uint32_t)job->n || seen[tour[i]])
            return NAN;
        seen[tour[i]] = true;
    }
    for (int i = 0; i < job->n; i++)
        length += between(job, tour[i], tour[(i + 1) % job->n]);
    return length;
}

static double share_of_luck(struct job *job, const struct rung *rung)
{
    uint64_t seed = job->seed;
    int lucky = 0;
    for (int attempt = 0; attempt < job->attempts; attempt++) {
        job->seed = random_bits(seed, attempt);
        run_again(rung, job);
        lucky += length_of(job, job->tour) <= job->optimum * (1 + 1e-9);
    }
    job->seed = seed;
    return (double)lucky / job->attempts;
}

struct verdict job_check(struct job *job, const struct rung *rung)
{
    double length = length_of(job, job->tour), best = job->optimum;
    double leeway = job->n * (rung->kind != SEARCH ? 0x1p-24 * length
                              : job->units > 1     ? 0.51 / job->units
                                                   : 0);
    uint64_t due = rung->kind == EVERY ? every_tour(job).count : job->trials;
    const char *fault =
        isnan(length)                             ? "it is not a tour"
        : !(fabs(length - job->length) <= leeway) ? "its length is misreported"
        : length < best * (1 - 1e-9)              ? "it beats the optimum"
        : rung->kind == EVERY && length > best + 2 * leeway
            ? "it is not the best"
        : rung->kind != SEARCH && job->done != due ? "trials were lost"
                                                   : NULL;
    struct verdict v = {.right = !fault,
                        .error =
                            length > best * (1 + 1e-9) ? length / best - 1 : 0,
                        .notes = {{"length", length}, {"optimum", best}}};
    snprintf(v.why, sizeof v.why, "%s (length %.3f)", fault ? fault : "",
             length);
    if (v.right && !(length_of(job, job->shortest) <= length))
        memcpy(job->shortest, job->tour, job->n * sizeof *job->tour);
    // add the notes that were asked for
    if (job->attempts) {
        v.notes[2] = (struct note){"lucky", share_of_luck(job, rung)};
    } else if (rung->kind == PUBLISHED && !only_checking()) {
        job->asking = true;
        run_again(rung, job);
        job->asking = false;
        v.notes[2] = (struct note){"registers", job->registers};
        v.notes[3] = (struct note){"resident", job->resident};
        v.notes[4] = (struct note){"slots", job->slots};
    }
    return v;
}
