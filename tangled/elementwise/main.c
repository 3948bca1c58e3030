// Tangled from the chapter elementwise; edit that.
#include "elementwise/job.h"
#include "harness/cases.h"
#include "harness/options.h"
#define RUNG_LIST "elementwise/rungs.def"
#include "harness/table.h"

static const char *to_generate;

static void reference(struct job *job)
{
    size_t m = job->m, n = job->n, bad = SIZE_MAX;
#pragma omp parallel for reduction(min : bad)
    for (size_t j0 = 0; j0 < n; j0 += 16)
        for (size_t i = 0; i < m; i++)
            for (size_t j = j0; j < smaller(j0 + 16, n); j++) {
                __int128 a = job->a[i * n + j], b = job->b[j * m + i];
                job->expected[i * n + j] = (int64_t)(b * b - a * a);
                if (job->expected[i * n + j] != b * b - a * a)
                    bad = smaller(bad, i * n + j);
            }
    if (bad != SIZE_MAX)
        die(BAD_INPUT, "C[%zu][%zu] does not fit in 64 bits", bad / n, bad % n);
}

static void generate(struct job *job, uint64_t seed)
{
    size_t count = job->m * job->n;
#pragma omp parallel for
    for (size_t e = 0; e < count; e++) {
        job->a[e] = (int32_t)random_bits(seed, e);
        job->b[e] = (int32_t)random_bits(seed, count + e);
    }
}

static struct job *read_job(struct reader *r, size_t *size)
{
    size[0] = read_integer(r, "m", 2, LARGEST);
    size[1] = read_integer(r, "n", 2, LARGEST);
    size_t count = size[0] * size[1];
    reader_expect(r, 2 * (double)count, "elements");
    require_room(size);
    struct job *job = open_job(size);
    for (size_t e = 0; e < count; e++)
        job->a[e] = read_integer(r, "an element of A", INT64_MIN, INT64_MAX);
    for (size_t e = 0; e < count; e++)
        job->b[e] = read_integer(r, "an element of B", INT64_MIN, INT64_MAX);
    return ready_job(job);
}

static void print_matrix(FILE *file, const int64_t *x, size_t m, size_t n)
{
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < n; j++)
            print_integer(file, x[i * n + j], j + 1 < n ? ' ' : '\n');
}

static void print_case(FILE *file, const struct job *job)
{
    fprintf(file, "%zu %zu\n", job->m, job->n);
    print_matrix(file, job->a, job->m, job->n);
    print_matrix(file, job->b, job->n, job->m);
}

static void print_answer(FILE *file, const struct job *job)
{
    print_matrix(file, job->c, job->m, job->n);
}

static bool course(int count, char **arguments)
{
    const char *const kernels[] = {"gpu_rows", "gpu_columns", "gpu_elements"};
    const char *const files[] = {"kernel1.txt", "kernel2.txt", "kernel3.txt"};
    if (to_generate)
        return generate_case(to_generate, count, arguments, print_case);
    if (count)
        die(BAD_INPUT, "the case comes on standard input; try --help");
    size_t size[DIMENSIONS] = {0};
    struct job *job = read_case(NULL, read_job, size);
    for (int k = 0; k < 3; k++)
        check_output(files[k]);
    bool each = !options.named && device_in_use(GPU), right = true;
    for (int k = 0; k < 3 && right; k++) {
        if (each)
            prefer_rungs(kernels[k]);
        if (each || k == 0)
            right = solve_case(job, size, false).right;
        if (right)
            write_text(files[k], print_answer, job);
    }
    close_job(job);
    return right;
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "elementwise",
        .about = "C[i][j] = (A[i][j] + B[j][i]) (B[j][i] - A[i][j]).",
        .dimensions = "m n",
        .largest = LARGEST,
        .small = "2x2,35x79,64x32,1031x3,3x1031",
        .large = "8192x8192,8191x8179,2x8192,8192x2",
        .rungs = rungs,
        .layout = job_layout,
        .generate = generate,
        .reference = reference,
        .course_usage = "< CASE",
        .course = course,
        .extras = {{"generate", "and a FILE: write a case of this size",
                    &to_generate, NULL}},
    };
    return harness_main(&problem, argc, argv);
}
