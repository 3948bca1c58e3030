// Tangled from the chapter matrix-chain; edit that.
#include "harness/cases.h"
#include "matrix-chain/job.h"
#include <math.h>
#include <stdlib.h>
#define RUNG_LIST "matrix-chain/rungs.def"
#include "harness/table.h"

static const char *to_generate, *entries, *stage;

void cpu_serial(struct job *job)
{
    size_t p = job->p, q = job->q, r = job->r, s = job->s;
    for (size_t i = 0; i < p; i++) {
        int t[LARGEST] = {0}; // one row of T
        for (size_t k = 0; k < q; k++) {
            int sum = job->a[i * q + k] + job->b[k * p + i];
            for (size_t j = 0; j < r; j++)
                t[j] += sum * job->c[k * r + j];
        }
        for (size_t j = 0; j < s; j++) {
            int x = 0;
            for (size_t k = 0; k < r; k++)
                x += t[k] * job->d[j * r + k];
            job->x[i * s + j] = x;
        }
    }
}

static void reference(struct job *job)
{
    size_t p = job->p, q = job->q, r = job->r, s = job->s;
#pragma omp parallel for
    for (size_t j = 0; j < s; j++) {
        int64_t middle[LARGEST] = {0}, x[LARGEST] = {0};
        for (size_t k = 0; k < q; k++) {
            for (size_t l = 0; l < r; l++)
                middle[k] += (int64_t)job->c[k * r + l] * job->d[j * r + l];
            for (size_t i = 0; i < p; i++)
                x[i] += job->b[k * p + i] * middle[k];
        }
        for (size_t i = 0; i < p; i++) {
            for (size_t k = 0; k < q; k++)
                x[i] += job->a[i * q + k] * middle[k];
            job->expected[i * s + j] = x[i];
        }
    }
}

static void generate(struct job *job, uint64_t seed)
{
    char kind = entries ? *entries : only_checking() ? 'b' : 'r';
    const size_t length[] = {job->p, job->q, job->r, job->s};
    const int axes[4][2] = {{0, 1}, {1, 0}, {1, 2}, {3, 2}};
    int *const matrices[] = {job->a, job->b, job->c, job->d};
    for (size_t matrix = 0, drawn = 0; matrix < 4; matrix++) {
        size_t down = axes[matrix][0], across = axes[matrix][1];
        int *entry = matrices[matrix];
        for (size_t i = 0; i < length[down]; i++)
            for (size_t j = 0; j < length[across]; j++) {
                uint64_t bits = random_bits(seed, drawn++);
                uint64_t sign = random_bits(~seed, 4 * i + down) ^
                                random_bits(~seed, 4 * j + across);
                int any = (int)(bits % (2 * MOST + 1)) - MOST;
                int size = kind == 'e' ? MOST : abs(any);
                *entry++ = kind == 'r' ? any : sign & 1 ? -size : size;
            }
    }
    job->timed_stage = stage ? *stage - '0' : 0;
}

static void read_matrix(struct reader *r, const char *what, int *x,
                        size_t count)
{
    for (size_t e = 0; e < count; e++)
        x[e] = (int)read_integer(r, what, -MOST, MOST);
}

static struct job *read_job(struct reader *r, size_t *size)
{
    const char *const names[] = {"p", "q", "r", "s"};
    for (int d = 0; d < 4; d++)
        size[d] = read_integer(r, names[d], 2, LARGEST);
    struct job *job = open_job(size);
    read_matrix(r, "an element of A", job->a, job->p * job->q);
    read_matrix(r, "an element of B", job->b, job->q * job->p);
    read_matrix(r, "an element of C", job->c, job->q * job->r);
    read_matrix(r, "an element of D", job->d, job->s * job->r);
    job->from_host = true;
    return ready_job(job);
}

static void print_matrix(FILE *file, const int *x, size_t rows, size_t columns)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            print_integer(file, *x++, j + 1 < columns ? ' ' : '\n');
}

static void print_case(FILE *file, const struct job *job)
{
    fprintf(file, "%zu %zu %zu %zu\n", job->p, job->q, job->r, job->s);
    print_matrix(file, job->a, job->p, job->q);
    print_matrix(file, job->b, job->q, job->p);
    print_matrix(file, job->c, job->q, job->r);
    print_matrix(file, job->d, job->s, job->r);
}

static void print_answer(FILE *file, const struct job *job)
{
    print_matrix(file, job->x, job->p, job->s);
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    (void)rung;
    struct verdict v = compare_with_reference(job);
    v.notes[0].name = "greatest";
    for (size_t e = 0; e < job->p * job->s; e++)
        v.notes[0].value = fmax(v.notes[0].value, llabs(job->x[e]));
    return v;
}

static const char *declines(const struct rung *rung, const size_t *size)
{
    (void)size;
    return stage && rung->device == CPU ? "it has no separate stages" : NULL;
}

static bool course(int count, char **arguments)
{
    if (to_generate)
        return generate_case(to_generate, count, arguments, print_case);
    if (count != 2 || stage || entries)
        die(BAD_INPUT, "expected only CASE and OUTPUT, or --size; try --help");
    return answer_case(arguments, read_job, print_answer);
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "matrix-chain",
        .about = "X = (A + B') C D', in whole numbers.",
        .dimensions = "p q r s",
        .largest = LARGEST,
        .small = "2x2x2x2,35x79x19x68,67x19x79x5,130x3x2x129,2x700x33x3",
        .large = "1024x1024x1024x1024,1021x1024x1024x1019,1019x1021x1023x1024,"
                 "1024x1023x1022x2,2x1022x1023x1024",
        .rungs = rungs,
        .layout = job_layout,
        .generate = generate,
        .reference = reference,
        .check = check,
        .declines = declines,
        .course_usage = "CASE OUTPUT",
        .course = course,
        // the program's own options
        .extras =
            {
                {"generate", "and a FILE: write a case of this size",
                 &to_generate, NULL},
                {"entries", "random, biased or extreme", &entries,
                 "random,biased,extreme"},
                {"stage", "time only stage 1, 2 or 3, on the GPU", &stage,
                 "1,2,3"},
            },
    };
    return harness_main(&problem, argc, argv);
}
