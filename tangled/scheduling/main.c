// Tangled from the chapter scheduling; edit that.
#include "harness/cases.h"
#include "scheduling/job.h"
#include <string.h>
#define RUNG_LIST "scheduling/rungs.def"
#include "harness/table.h"

static const char *to_generate;

void cpu_serial(struct job *job)
{
    int free_at[MOST_CORES] = {0}, core_of[MOST_CORES], now = 0;
    memset(core_of, -1, sizeof core_of);
    for (int i = 0; i < job->n; i++) {
        int p = job->tasks[i].priority, c = core_of[p];
        if (c < 0) {
            for (c = 0; free_at[c] > now; c++)
                continue;
            core_of[p] = c;
        }
        now = free_at[c] > now ? free_at[c] : now;
        job->finish[i] = free_at[c] = now + job->tasks[i].duration;
    }
}

static void reference(struct job *job)
{
    int left[MOST_CORES] = {0}, core_of[MOST_CORES], clock = 0;
    memset(core_of, -1, sizeof core_of);
    for (int i = 0; i < job->n; i++) {
        int *core = &core_of[job->tasks[i].priority];
        for (int c = 0; *core < 0; c++, job->looks++)
            *core = left[c] == 0 ? c : -1;
        job->used += *core == job->used;
        for (; left[*core] > 0; clock++)
            for (int c = 0, used = job->used; c < used; c++)
                left[c] -= left[c] > 0;
        left[*core] = job->tasks[i].duration;
        job->expected[i] = clock + left[*core];
    }
}

static void generate(struct job *job, uint64_t seed)
{
    uint32_t longest = only_checking() && job->n < 1000 ? 4 : LONGEST;
    for (int i = 0; i < job->n; i++) {
        uint64_t bits = random_bits(seed, i);
        job->tasks[i] = (struct task){1 + (int)((uint32_t)bits % longest),
                                      (int)((bits >> 32) % job->m)};
    }
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    (void)rung;
    struct verdict v = compare_with_reference(job);
    v.notes[0] = (struct note){"used", job->used};
    v.notes[1] = (struct note){"looks", job->looks};
    return v;
}

static struct job *read_job(struct reader *r, size_t *size)
{
    size[0] = read_integer(r, "the number of cores", 1, MOST_CORES);
    size[1] = read_integer(r, "the number of tasks", 1, MOST_TASKS);
    struct job *job = open_job(size);
    for (struct task *t = job->tasks; t < job->tasks + job->n; t++)
        t->duration = (int)read_integer(r, "a duration", 1, LONGEST);
    for (struct task *t = job->tasks; t < job->tasks + job->n; t++)
        t->priority = (int)read_integer(r, "a priority", 0, job->m - 1);
    return ready_job(job);
}

static void print_case(FILE *file, const struct job *job)
{
    fprintf(file, "%d %d\n", job->m, job->n);
    for (int i = 0; i < job->n; i++)
        print_integer(file, job->tasks[i].duration,
                      i + 1 < job->n ? ' ' : '\n');
    for (int i = 0; i < job->n; i++)
        print_integer(file, job->tasks[i].priority,
                      i + 1 < job->n ? ' ' : '\n');
}

static void print_answer(FILE *file, const struct job *job)
{
    for (int i = 0; i < job->n; i++)
        print_integer(file, job->finish[i], i + 1 < job->n ? ' ' : '\n');
}

static bool course(int count, char **arguments)
{
    if (to_generate)
        return generate_case(to_generate, count, arguments, print_case);
    if (count != 2)
        die(BAD_INPUT, "expected CASE and OUTPUT, or --size; try --help");
    return answer_case(arguments, read_job, print_answer);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "scheduling",
        .about = "The finishing times of N tasks on M cores.",
        .dimensions = "M N",
        .largest = MOST_TASKS,
        .small = "1x1,1x33,3x200,37x131,1000x70",
        .large = "1x100000,2x100000,997x99991,1000x100000",
        .rungs = rungs,
        .layout = job_layout,
        .generate = generate,
        .reference = reference,
        .check = check,
        .course_usage = "CASE OUTPUT",
        .course = course,
        .extras = {{"generate", "and a FILE: write a case of this size",
                    &to_generate, NULL}},
    };
    return harness_main(&problem, argc, argv);
}
