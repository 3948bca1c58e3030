// Tangled from the chapter booking; edit that.
#include "booking/text.h"
#include <stdlib.h>
#include <string.h>
#define RUNG_LIST "booking/rungs.def"
#include "harness/table.h"

static const char *generate;

static FILE *temporary(void)
{
    FILE *file = tmpfile();
    if (!file)
        die(BAD_INPUT, "cannot make a temporary file");
    return file;
}

static void poison(struct job *job, const struct rung *rung)
{
    job_poison(job, rung);
    if (rung->no_output && !job->text)
        print_case(job->text = temporary(), job);
    if (rung->no_output && fseek(job->text, 0, SEEK_SET) != 0)
        die(BAD_INPUT, "cannot write a temporary file");
}

void cpu_scanf(struct job *job)
{
    for (long number = 0; fscanf(job->text, "%ld", &number) == 1;)
        continue;
}

void cpu_reading(struct job *job)
{
    struct reader r = {.file = job->text, .name = "the case", .line = 1};
    job_destroy(read_requests(&r));
}

void cpu_printing(struct job *job)
{
    FILE *file = temporary();
    print_answer(file, job);
    fclose(file);
}

static struct job *read_job(struct reader *r, size_t *size)
{
    struct job *job = read_requests(r);
    size[0] = job->train_count, size[1] = job->host.batches;
    size[2] = job->longest;
    require_room(size);
    return job_ready(job);
}

static bool course(int count, char **arguments)
{
    if (generate)
        return generate_case(generate, count, arguments, print_case);
    if (count)
        die(BAD_INPUT, "the case comes on standard input; try --help");
    return answer_case(NULL, read_job, print_answer);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "booking",
        .about = "Decides B batches of R requests for seats on N trains.",
        .dimensions = "N B R",
        .largest = MOST_TRAINS,
        .small = "1x1x1,1x3x1100,7x9x37,400x2x300",
        .large = "100000x5000x5000,1x100x5000,99991x4999x7",
        .rungs = rungs,
        .bytes = job_bytes,
        .create = job_create,
        .poison = poison,
        .check = job_check,
        .work = job_work,
        .destroy = job_destroy,
        .course_usage = "< CASE > OUTPUT",
        .course = course,
        .extras = {{"generate", "and a FILE: write a case of this size",
                    &generate, NULL}},
    };
    return harness_main(&problem, argc, argv);
}
