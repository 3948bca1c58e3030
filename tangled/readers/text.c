// Tangled from chapters/91-readers.nw; edit that file.
#include "readers/text.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int next_character(struct reader *r)
{
    int c = getc_unlocked(r->file);
    if (c == EOF && ferror(r->file))
        die(BAD_INPUT, "%s: %s", r->name, strerror(errno));
    r->line += c == '\n';
    r->column = c == '\n' ? 0 : r->column + 1;
    return c;
}

static bool is_space(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

// Reads the next word into r->word, and returns false at the end of the file.
static bool next_word(struct reader *r)
{
    size_t length = 0;
    for (int c; (c = next_character(r)) != EOF && !(length && is_space(c));) {
        if (length == 0) {
            r->word_line = r->line;
            r->word_column = r->column;
        }
        if (!is_space(c))
            r->word[length++] = (char)c;
        // drop a byte-order mark
        if (length == 3 && r->line == 1 && r->column == 3 &&
            memcmp(r->word, "\xef\xbb\xbf", 3) == 0)
            length = r->column = 0;
        // refuse an endless word
        if (length == sizeof r->word)
            die(BAD_INPUT,
                "%s:%zu:%zu: a word of over %zu bytes is not a number", r->name,
                r->word_line, r->word_column, length - 1);
    }
    r->word[length] = '\0';
    // refuse bytes that are not plain text
    for (size_t i = 0; i < length; i++)
        if (r->word[i] < '!' || r->word[i] > '~')
            die(BAD_INPUT, "%s:%zu:%zu: byte 0x%02x is not plain text (ASCII)",
                r->name, r->word_line, r->word_column + i,
                (unsigned char)r->word[i]);
    return length > 0;
}

bool read_line(struct reader *r)
{
    size_t length = 0, kept = 0;
    for (int c; (c = next_character(r)) != EOF;) {
        if (length && (c == '\n' || c == '\r'))
            break;
        if (length == 0)
            r->word_line = r->line, r->word_column = r->column;
        if ((length || !is_space(c)) && length + 1 < sizeof r->word)
            r->word[length++] = (char)(c ? c : '?');
        // drop a byte-order mark
        if (length == 3 && r->line == 1 && r->column == 3 &&
            memcmp(r->word, "\xef\xbb\xbf", 3) == 0)
            length = r->column = 0;
        kept = is_space(c) ? kept : length;
    }
    r->word[kept] = '\0';
    return kept > 0;
}

static void need_word(struct reader *r, const char *what)
{
    if (!next_word(r))
        die(BAD_INPUT, "%s:%zu: the file ends where %s should be", r->name,
            r->line, what);
}

static _Noreturn void reject(const struct reader *r, const char *expected)
{
    die(BAD_INPUT, "%s:%zu:%zu: expected %s, found '%s'", r->name, r->word_line,
        r->word_column, expected, r->word);
}

int64_t read_integer(struct reader *r, const char *what, int64_t least,
                     int64_t most)
{
    need_word(r, what);
    char *end = NULL, expected[200];
    errno = 0;
    int64_t value = strtoll(r->word, &end, 10);
    if (!*end && !errno && value >= least && value <= most)
        return value;
    snprintf(expected, sizeof expected, "%s (a whole number from %jd to %jd)",
             what, (intmax_t)least, (intmax_t)most);
    reject(r, expected);
}

float read_float(struct reader *r, const char *what)
{
    need_word(r, what);
    char *end = NULL, expected[200];
    float value = strtof(r->word, &end);
    if (!*end && isfinite(value))
        return value;
    snprintf(expected, sizeof expected, "%s%s", what,
             *end ? "" : " that is finite as a float");
    reject(r, expected);
}

double read_double(struct reader *r, const char *what)
{
    need_word(r, what);
    char *end = NULL;
    double value = strtod(r->word, &end);
    if (*end || !isfinite(value))
        reject(r, what);
    return value;
}

void reader_open(struct reader *r, const char *path)
{
    *r = (struct reader){.file = path ? fopen(path, "rb") : stdin,
                         .name = path ? path : "standard input",
                         .line = 1};
    if (!r->file)
        die(BAD_INPUT, "%s: %s", path, strerror(errno));
}

void reader_expect(struct reader *r, double count, const char *what)
{
    struct stat status;
    if (fstat(fileno(r->file), &status) != 0 || !S_ISREG(status.st_mode))
        return;
    if ((double)(status.st_size - ftello(r->file)) < 2 * count - 1)
        die(BAD_INPUT, "%s:%zu: the file is too short for the %.0f %s promised",
            r->name, r->word_line, count, what);
}

void reader_close(struct reader *r)
{
    if (next_word(r))
        reject(r, "the end of the file");
    if (r->file != stdin)
        fclose(r->file);
}
