// Tangled from the chapter readers; edit that.
#include "readers/matrix.h"
#include "readers/output.h"

void matrix_open(struct matrix_file *m, const char *path)
{
    struct reader *r = &m->reader;
    reader_open(r, path);
    m->rows = read_integer(r, "the number of rows", 1, INT_MAX);
    m->columns = read_integer(r, "the number of columns", 1, INT_MAX);
    reader_expect(r, (double)m->rows * (double)m->columns, "entries");
}

void matrix_read(struct matrix_file *m, float *entries)
{
    for (size_t i = 0; i < m->rows * m->columns; i++)
        entries[i] = read_float(&m->reader, "a matrix entry");
    reader_close(&m->reader);
}

void matrix_write(const char *path, const float *entries, size_t rows,
                  size_t columns)
{
    struct output output;
    FILE *file = output_open(&output, path);
    fprintf(file, "%zu %zu", rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        char text[64];
        int length = snprintf(text, sizeof text, "%.2f", entries[i]);
        while (text[length - 1] == '0')
            length--;
        fprintf(file, "%c%.*s", i % columns ? ' ' : '\n', length, text);
    }
    output_commit(&output);
}
