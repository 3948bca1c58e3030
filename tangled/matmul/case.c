// Tangled from the chapter matmul; edit that.
#include "matmul/case.h"
#include "readers/matrix.h"
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static float *result;

const char *join(char path[PATH_MAX], const char *folder, const char *name)
{
    if (snprintf(path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
        die(BAD_INPUT, "the path of the case is too long");
    return path;
}

static void require_shape(const struct matrix_file *m, size_t rows, size_t cols)
{
    if (m->rows != rows || m->columns != cols)
        die(BAD_INPUT,
            "%s:%zu: the matrix is %zu by %zu, but the product needs "
            "%zu by %zu",
            m->reader.name, m->reader.word_line, m->rows, m->columns, rows,
            cols);
}

static struct job *read_case(const char *folder)
{
    // open the files, and compare their shapes
    char paths[3][PATH_MAX];
    struct matrix_file a, b, c;
    matrix_open(&a, join(paths[0], folder, "input0.raw"));
    matrix_open(&b, join(paths[1], folder, "input1.raw"));
    require_shape(&b, a.columns, b.columns);
    bool has_output = access(join(paths[2], folder, "output.raw"), F_OK) == 0;
    if (has_output) {
        matrix_open(&c, paths[2]);
        require_shape(&c, a.rows, b.columns);
    }
    size_t size[] = {a.rows, a.columns, b.columns};
    require_room(size);
    if (!has_output)
        fputs("no output.raw: checking against a product in doubles\n", stderr);
    struct job *job = open_job(size);
    float *expected = job->expected = allocate(job->M * job->N, sizeof(float));
    matrix_read(&a, job->a);
    matrix_read(&b, job->b);
    if (has_output)
        matrix_read(&c, expected);
    for (size_t e = 0; !has_output && e < job->M * job->N; e++)
        expected[e] = (float)exact_entry(job, e / job->N, e % job->N).value;
    return ready_job(job);
}

struct verdict check_case(struct job *job)
{
    // compare the product with the expected one
    struct verdict v = {.right = true};
    for (size_t i = 0; i < job->M && v.right; i++)
        for (size_t j = 0; j < job->N && v.right; j++) {
            double c = job->c[i * job->N + j],
                   wanted = job->expected[i * job->N + j];
            double error = fabs(c - wanted), u = UNIT_ROUNDOFF,
                   K = (double)job->K;
            v.error = fmax(v.error, error);
            if (!(error < 0.005) &&
                !(error <= 2 * sqrt(K) * u * exact_entry(job, i, j).magnitudes))
                v = wrong_entry(i, j, c, wanted);
        }
    bool first = !result;
    if (first)
        result = allocate(job->M * job->N, sizeof(float));
    if (first || v.right)
        memcpy(result, job->c, job->M * job->N * sizeof(float));
    return v;
}

static bool run_case(const char *folder)
{
    char path[PATH_MAX], label[16] = "";
    // find the folder
    char numbered[PATH_MAX];
    if (isdigit((unsigned char)folder[0]) && !folder[1]) {
        int number = folder[0] - '0';
        snprintf(label, sizeof label, "case=%d", number);
        folder = join(numbered, "data", folder);
        if (access(folder, F_OK) != 0)
            folder = write_case(number);
    } else if (access(folder, F_OK) != 0) {
        die(BAD_INPUT, "'%s' is not a case number (0 to 9) or a folder",
            folder);
    }
    struct job *job = read_case(folder);
    bool right = climb(job, (size_t[]){job->M, job->K, job->N}, label);
    if (result)
        matrix_write(join(path, folder, "result.raw"), result, job->M, job->N);
    free(result);
    result = NULL;
    free(job->expected);
    close_job(job);
    return right;
}

bool run_cases(int count, char **arguments)
{
    if (count == 0)
        die(BAD_INPUT, "expected a case (0 to 9, or a folder); try --help");
    bool right = true;
    for (int i = 0; i < count; i++)
        right &= run_case(arguments[i]);
    return right;
}
