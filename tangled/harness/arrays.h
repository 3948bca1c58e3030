// Tangled from the chapter harness; edit that.
// The harness's own view of a job.
#pragma once
#include "harness/jobs.h"

enum { MOST_ARRAYS = 24, MOST_AXES = 4 };
enum array_use { AS_INPUT, AS_OUTPUT, AS_REFERENCE, AS_SPACE };
enum element_type { OF_BYTES, OF_SIGNED, OF_UNSIGNED, OF_FLOAT, OF_DOUBLE };

struct job_array {
    enum array_use use;
    enum element_type type;
    size_t each; // bytes in an element
    const char *name;
    void **host, **gpu; // NULL if it has no such member
    int axes;
    double shape[MOST_AXES];
    const char *output; // the one that a reference is for
    bool pinned;        // by pin_arrays_of
};

struct job_arrays {
    int count;
    struct job_array list[MOST_ARRAYS];
    double scratch[2]; // bytes, for each device
    struct work work;
};

void declare_array(struct job_arrays *, struct job_array);

struct job_arrays *arrays_of(const struct job *);
double bytes_for_job(const size_t *size, enum device);
struct job *job_from_seed(const size_t *size, uint64_t seed);
void poison_for_rung(struct job *, const struct rung *);
void pin_arrays_of(struct job *);
void unpin_arrays_of(struct job *);
struct verdict verdict_on_rung(struct job *, const struct rung *);
struct work work_of_rung(const struct job *, const struct rung *);

#define EACH_ARRAY(a, job)                              \
    for (struct job_array * (a) = arrays_of(job)->list; \
         (a) < arrays_of(job)->list + arrays_of(job)->count; (a)++)

static inline double bytes_in_array(const struct job_array *a)
{
    double bytes = (double)a->each;
    for (int axis = 0; axis < a->axes; axis++)
        bytes *= a->shape[axis];
    return bytes;
}
