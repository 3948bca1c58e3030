// Tangled from the chapter sparse; edit that.
#include "harness/gpu.h"
#include "sparse/job.h"
#include <stdlib.h>

static struct matrix with_rows(struct matrix m)
{
    m.row = allocate(m.entries, 4);
#pragma omp parallel for schedule(dynamic, 4096)
    for (size_t i = 0; i < m.rows; i++)
        for (int32_t k = m.start[i]; k < m.start[i + 1]; k++)
            m.row[k] = (int32_t)i;
    m.start = NULL;
    return m;
}

static void find_slices(struct matrix *m, struct matrix csr, size_t height)
{
    m->starts = tiles_in(csr.rows, height) + 1;
    m->start = allocate(m->starts, 4);
    for (size_t slice = 0; slice < m->starts; slice++) {
        int32_t longest = 0;
        m->start[slice] = (int32_t)m->entries;
        for (size_t i = slice * height;
             i < smaller((slice + 1) * height, csr.rows); i++)
            if (csr.start[i + 1] - csr.start[i] > longest)
                longest = csr.start[i + 1] - csr.start[i];
        m->entries += height * longest;
    }
    if (m->entries > smaller(4 * csr.entries + 65536, INT32_MAX)) {
        free(m->start);
        skip_rung("padding would turn %zu entries into %zu", csr.entries,
                  m->entries);
    }
}

static struct matrix in_slices(const struct job *job, size_t height)
{
    struct matrix csr = job->formats[CPU][CSR], m = {.rows = csr.rows};
    find_slices(&m, csr, height);
    m.column = allocate(m.entries, 4), m.value = allocate(m.entries, job->each);
#pragma omp parallel for
    for (size_t i = 0; i < (m.starts - 1) * height; i++) {
        size_t k = csr.start[smaller(i, csr.rows)];
        size_t end = csr.start[smaller(i + 1, csr.rows)];
        for (size_t slot = m.start[i / height] + i % height;
             slot < (size_t)m.start[i / height + 1]; slot += height, k++) {
            m.column[slot] = k < end ? csr.column[k] : -1;
            set_number(job, m.value, slot,
                       k < end ? number_in(job, csr.value, k) : 0);
        }
    }
    return m;
}

static void *uploaded(const void *array, size_t count, size_t each)
{
    void *copy = array ? gpu_allocate(count ? count : 1, each) : NULL;
    if (copy)
        gpu_upload(copy, array, count * each);
    return copy;
}

const struct matrix *in_format(struct job *job, enum device device,
                               enum format format)
{
    struct matrix *m = &job->formats[device][format];
    if (m->rows)
        return m;
    if (device == CPU) {
        *m = format == COO
                 ? with_rows(job->formats[CPU][CSR])
                 : in_slices(job, format == ELL ? job->pattern.rows : 32);
        return m;
    }
    struct matrix copy = *in_format(job, CPU, format);
    const struct matrix *csr = format == COO ? in_format(job, GPU, CSR) : NULL;
    copy.row = uploaded(copy.row, copy.entries, 4);
    copy.start = uploaded(copy.start, copy.starts, 4);
    copy.column = csr ? csr->column : uploaded(copy.column, copy.entries, 4);
    copy.value =
        csr ? csr->value : uploaded(copy.value, copy.entries, job->each);
    *m = copy;
    return m;
}
