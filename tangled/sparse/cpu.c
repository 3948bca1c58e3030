// Tangled from the chapter sparse; edit that.
#include "sparse/job.h"
#include <omp.h>
#include <string.h>

enum way { BY_ENTRIES, BY_ROWS, BY_SLICES, BY_PIECES };

static void in_floats(const struct matrix *a, const void *from, void *to,
                      enum way way)
{
    typedef float T;
    // multiply in one of four ways
    const T *value = a->value, *x = from;
    T *y = to;
    // NOLINTBEGIN(bugprone-branch-clone): it does not look inside OpenMP's loops
    if (way == BY_ENTRIES) {
        memset(y, 0, a->rows * sizeof *y);
        for (size_t k = 0; k < a->entries; k++)
            y[a->row[k]] += value[k] * x[a->column[k]];
    } else if (way == BY_ROWS) {
        // multiply by rows, on all the cores
#pragma omp parallel for
        for (size_t i = 0; i < a->rows; i++) {
            T sum = 0;
            for (int32_t k = a->start[i]; k < a->start[i + 1]; k++)
                sum += value[k] * x[a->column[k]];
            y[i] = sum;
        }
    } else if (way == BY_SLICES) {
        // multiply by slices, on all the cores
#pragma omp parallel for
        for (size_t i = 0; i < a->rows; i += 32) {
            T sum[32] = {0};
            for (int32_t k = a->start[i / 32]; k < a->start[i / 32 + 1];
                 k += 32) {
                const int32_t *column = a->column + k;
#pragma omp simd
                for (int lane = 0; lane < 32; lane++) // padding has the value 0
                    sum[lane] += (value + k)[lane] *
                                 (column[lane] >= 0 ? x[column[lane]] : 0);
            }
            memcpy(y + i, sum, smaller(32, a->rows - i) * sizeof *y);
        }
    } else {
        // multiply by pieces of the path, on all the cores
#pragma omp parallel
        {
            size_t all = a->rows + a->entries;
            size_t me = omp_get_thread_num(), threads = omp_get_num_threads();
            struct point p = point_after(all * me / threads, a->start, a->rows);
            struct point end =
                point_after(all * (me + 1) / threads, a->start, a->rows);
            T sum = 0;
            for (; p.row < end.row; y[p.row++] = sum, sum = 0)
                for (int32_t stop = a->start[p.row + 1]; p.entry < stop;
                     p.entry++)
                    sum += value[p.entry] * x[a->column[p.entry]];
            for (; p.entry < end.entry; p.entry++)
                sum += value[p.entry] * x[a->column[p.entry]];
#pragma omp barrier
            if ((size_t)p.row < a->rows) {
#pragma omp atomic
                y[p.row] += sum;
            }
        }
    }
    // NOLINTEND(bugprone-branch-clone)
}

static void in_doubles(const struct matrix *a, const void *from, void *to,
                       enum way way)
{
    typedef double T;
    // multiply in one of four ways
    const T *value = a->value, *x = from;
    T *y = to;
    // NOLINTBEGIN(bugprone-branch-clone): it does not look inside OpenMP's loops
    if (way == BY_ENTRIES) {
        memset(y, 0, a->rows * sizeof *y);
        for (size_t k = 0; k < a->entries; k++)
            y[a->row[k]] += value[k] * x[a->column[k]];
    } else if (way == BY_ROWS) {
        // multiply by rows, on all the cores
#pragma omp parallel for
        for (size_t i = 0; i < a->rows; i++) {
            T sum = 0;
            for (int32_t k = a->start[i]; k < a->start[i + 1]; k++)
                sum += value[k] * x[a->column[k]];
            y[i] = sum;
        }
    } else if (way == BY_SLICES) {
        // multiply by slices, on all the cores
#pragma omp parallel for
        for (size_t i = 0; i < a->rows; i += 32) {
            T sum[32] = {0};
            for (int32_t k = a->start[i / 32]; k < a->start[i / 32 + 1];
                 k += 32) {
                const int32_t *column = a->column + k;
#pragma omp simd
                for (int lane = 0; lane < 32; lane++) // padding has the value 0
                    sum[lane] += (value + k)[lane] *
                                 (column[lane] >= 0 ? x[column[lane]] : 0);
            }
            memcpy(y + i, sum, smaller(32, a->rows - i) * sizeof *y);
        }
    } else {
        // multiply by pieces of the path, on all the cores
#pragma omp parallel
        {
            size_t all = a->rows + a->entries;
            size_t me = omp_get_thread_num(), threads = omp_get_num_threads();
            struct point p = point_after(all * me / threads, a->start, a->rows);
            struct point end =
                point_after(all * (me + 1) / threads, a->start, a->rows);
            T sum = 0;
            for (; p.row < end.row; y[p.row++] = sum, sum = 0)
                for (int32_t stop = a->start[p.row + 1]; p.entry < stop;
                     p.entry++)
                    sum += value[p.entry] * x[a->column[p.entry]];
            for (; p.entry < end.entry; p.entry++)
                sum += value[p.entry] * x[a->column[p.entry]];
#pragma omp barrier
            if ((size_t)p.row < a->rows) {
#pragma omp atomic
                y[p.row] += sum;
            }
        }
    }
    // NOLINTEND(bugprone-branch-clone)
}

static void multiply(struct job *job, enum format format, enum way way)
{
    (job->doubles ? in_doubles : in_floats)(in_format(job, CPU, format), job->x,
                                            job->y, way);
}

// clang-format off
void cpu_coo(struct job *job) { multiply(job, COO, BY_ENTRIES); }
void cpu_csr(struct job *job) { multiply(job, CSR, BY_ROWS); }
void cpu_sliced(struct job *job) { multiply(job, SLICED, BY_SLICES); }
void cpu_merge(struct job *job) { multiply(job, CSR, BY_PIECES); }
// clang-format on

static void read_bytes(const void *array, size_t bytes)
{
    unsigned char seen = 0;
#pragma omp parallel for simd reduction(| : seen)
    for (size_t i = 0; i < bytes; i++)
        seen |= ((const unsigned char *)array)[i];
    __asm__ volatile("" : : "r"(seen)); // so that the loop is not left out
}

void cpu_read(struct job *job)
{
    const struct matrix *a = in_format(job, CPU, CSR);
    read_bytes(a->value, a->entries * job->each);
    read_bytes(a->column, a->entries * 4), read_bytes(a->start, a->rows * 4);
    read_bytes(job->x, job->pattern.columns * job->each);
    read_bytes(job->y, a->rows * job->each);
}
