// Tangled from the chapter readers; edit that.
#include "readers/market.h"
#include "readers/output.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define REFUSE(r, format, ...) \
    die(BAD_INPUT, "%s:%zu: " format, (r)->name, (r)->word_line, __VA_ARGS__)

static bool skip_comments(struct reader *r)
{
    while (read_line(r))
        if (*r->word != '%')
            return true;
    return false;
}

// Cuts the line that was just read into exactly `count` words.
static void split(struct reader *r, char **words, int count, const char *what)
{
    if (strlen(r->word) + 1 == sizeof r->word)
        REFUSE(r, "the line is too long to be %s", what);
    int found = 0;
    char *rest = r->word;
    for (char *word; (word = strtok_r(rest, " \t", &rest)); found++)
        if (found < count)
            words[found] = word;
    if (found != count)
        REFUSE(r, "expected %s in %d word%s, found %d", what, count,
               count == 1 ? "" : "s", found);
}

static int64_t whole(const struct reader *r, const char *word, const char *what,
                     int64_t least, int64_t most)
{
    char *end = NULL;
    errno = 0;
    int64_t value = strtoll(word, &end, 10);
    if (*end || errno || value < least || value > most)
        REFUSE(r, "expected %s (a whole number from %jd to %jd), found '%s'",
               what, (intmax_t)least, (intmax_t)most, word);
    return value;
}

static double real(const struct reader *r, const char *word)
{
    char *end = NULL;
    errno = 0;
    double value = strtod(word, &end);
    if (*end || (errno && isinf(value)))
        REFUSE(r, "expected a value that a double can hold, found '%s'", word);
    return value;
}

// The word's place in a list, which is separated by commas.
static int one_of(const struct reader *r, const char *word, const char *list)
{
    int place = 0;
    for (const char *at = list; *at; at += strspn(at, ", "), place++) {
        size_t length = strcspn(at, ",");
        if (strlen(word) == length && strncasecmp(word, at, length) == 0)
            return place;
        at += length;
    }
    REFUSE(r, "'%s' is not supported; only: %s", word, list);
}

static void read_banner(struct market_file *m)
{
    struct reader *r = &m->reader;
    char *words[5];
    if (!read_line(r) || strncasecmp(r->word, "%%MatrixMarket", 14) != 0)
        die(BAD_INPUT,
            "%s: it does not begin with %%%%MatrixMarket; if it is "
            "compressed, unpack it",
            r->name);
    split(r, words, 5, "a Matrix Market banner");
    one_of(r, words[1], "matrix");
    m->format = one_of(r, words[2], "coordinate, array");
    m->field = one_of(r, words[3], "real, integer, pattern");
    m->symmetry = one_of(r, words[4], "general, symmetric, skew-symmetric");
    if (m->field == MARKET_PATTERN &&
        (m->format == MARKET_ARRAY || m->symmetry == MARKET_SKEW))
        REFUSE(r, "a pattern cannot be '%s'",
               words[m->format == MARKET_ARRAY ? 2 : 4]);
}

void market_open(struct market_file *m, const char *path)
{
    struct reader *r = &m->reader;
    char *words[3];
    reader_open(r, path);
    read_banner(m);
    bool array = m->format == MARKET_ARRAY;
    if (!skip_comments(r))
        REFUSE(r, "the file ends where %s should be", "its sizes");
    split(r, words, array ? 2 : 3, "the sizes");
    size_t rows = m->rows = whole(r, words[0], "the rows", 1, INT32_MAX - 1);
    m->columns = whole(r, words[1], "the columns", 1, INT32_MAX - 1);
    if (m->symmetry && rows != m->columns)
        REFUSE(r, "%zu by %zu is not square, so it has no symmetry", rows,
               m->columns);
    m->listed = !array ? (size_t)whole(r, words[2], "the entries", 0, INT32_MAX)
                : !m->symmetry               ? rows * m->columns
                : m->symmetry == MARKET_SKEW ? rows * (rows - 1) / 2
                                             : rows * (rows + 1) / 2;
    m->most = m->symmetry ? 2 * m->listed : m->listed;
    reader_expect(r, (double)m->listed, "entries");
    if (m->most > INT32_MAX)
        REFUSE(r, "a matrix may have at most %d entries", INT32_MAX);
}

// For an array, `e` holds the place of the entry.
static struct market_entry read_entry(struct market_file *m,
                                      struct market_entry e)
{
    struct reader *r = &m->reader;
    char *words[3] = {"", "", ""};
    int places = m->format == MARKET_ARRAY ? 0 : 2;
    split(r, words, places + (m->field != MARKET_PATTERN), "an entry");
    if (places) {
        e.row = whole(r, words[0], "a row", 1, m->rows) - 1;
        e.column = whole(r, words[1], "a column", 1, m->columns) - 1;
    }
    e.value = m->field == MARKET_PATTERN ? 1
              : m->field == MARKET_REAL
                  ? real(r, words[places])
                  : whole(r, words[places], "a value", INT64_MIN, INT64_MAX);
    if (m->symmetry == MARKET_SKEW && e.row == e.column && e.value != 0)
        REFUSE(r, "a skew-symmetric matrix has %g on its diagonal", e.value);
    return e;
}

static int by_place(const void *first, const void *second)
{
    const struct market_entry *a = first, *b = second;
    return a->row != b->row ? a->row - b->row
           : a->column != b->column
               ? a->column - b->column
               : memcmp(&a->value, &b->value, sizeof a->value); // NOLINT: bits
}

static size_t add_repeats(struct market_entry *all, size_t count)
{
    size_t kept = 0;
    qsort(all, count, sizeof *all, by_place);
    for (size_t i = 0; i < count; i++)
        if (kept && all[kept - 1].row == all[i].row &&
            all[kept - 1].column == all[i].column)
            all[kept - 1].value += all[i].value;
        else
            all[kept++] = all[i];
    return kept;
}

size_t market_read(struct market_file *m, struct market_entry *all)
{
    struct reader *r = &m->reader;
    bool skew = m->symmetry == MARKET_SKEW;
    struct market_entry next = {.row = skew};
    size_t count = 0;
    for (size_t i = 0; i < m->listed; i++) {
        if (!skip_comments(r))
            REFUSE(r, "the file ends after %zu of %zu entries", i, m->listed);
        struct market_entry e = all[count++] = read_entry(m, next);
        if (m->symmetry && e.row != e.column)
            all[count++] = (struct market_entry){e.column, e.row,
                                                 skew ? -e.value : e.value};
        if ((size_t)++next.row == m->rows)
            next.column++, next.row = m->symmetry ? next.column + skew : 0;
    }
    if (skip_comments(r))
        REFUSE(r, "there are more entries than the %zu promised", m->listed);
    reader_close(r);
    return add_repeats(all, count);
}

void market_write(const char *path, const double *values, size_t rows,
                  size_t columns, bool integers)
{
    struct output output;
    FILE *file = output_open(&output, path);
    fprintf(file, "%%%%MatrixMarket matrix array %s general\n%zu %zu\n",
            integers ? "integer" : "real", rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        fprintf(file, "%.17g\n", isnan(values[i]) ? NAN : values[i]);
    output_commit(&output);
}
