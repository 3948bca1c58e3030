// Tangled from the chapter booking; edit that.
#include "booking/job.h"

// Takes a number below n from the bits.
static int take(uint64_t *bits, size_t n)
{
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no size is zero
    int choice = (int)(*bits % n);
    *bits /= n;
    return choice;
}

static void generate_train(struct train *t, struct view *v, uint64_t bits)
{
    t->first_group = v->groups;
    t->classes = (int8_t)(1 + take(&bits, CLASSES));
    t->legs = (int8_t)(1 + take(&bits, LEGS));
    t->direction = (int8_t)(take(&bits, 2) ? 1 : -1);
    t->from = LEGS + take(&bits, 1000);
    for (int c = 0; c < t->classes; c++)
        v->capacity[v->groups++] = 1 + random_bits(bits, c) % SEATS;
}

struct job *job_create(const size_t *size, uint64_t seed)
{
    struct job *job = job_with_trains(size[0]);
    struct view *v = &job->host;
    for (size_t t = 0; t < size[0]; t++)
        generate_train(&job->trains[t], v, random_bits(~seed, t));
    add_batches_to(job, size[1], job->longest = size[2]);
    for (size_t b = 1; b <= size[1]; b++)
        v->starts[b] = v->requests = b * size[2];
#pragma omp parallel for
    for (size_t i = 0; i < v->requests; i++) {
        uint64_t bits = random_bits(seed, i);
        const struct train *t = &job->trains[take(&bits, size[0])];
        v->group[i] = t->first_group + take(&bits, t->classes);
        int a = take(&bits, t->legs), b = take(&bits, t->legs);
        int seats = take(&bits, 200) ? 1 + take(&bits, 20) : SEATS + 1;
        v->wish[i] =
            (struct wish){a < b ? a : b, 1 + (a < b ? b - a : a - b), seats};
    }
    return job_ready(job);
}
