// Tangled from the chapter readers; edit that.
#include "readers/text.h"
#include "readers/output.h"
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void fill_buffer(struct reader *r)
{
    r->at = 0, r->end = fread(r->buffer, 1, BUFFERED, r->file);
    r->buffer[r->end] = '\0';
    if (ferror(r->file))
        die(BAD_INPUT, "%s: %s", r->name, strerror(errno));
}

static int next_character(struct reader *r)
{
    if (r->at == r->end && !feof(r->file))
        fill_buffer(r);
    int c = r->at < r->end ? (unsigned char)r->buffer[r->at++] : EOF;
    r->line += c == '\n';
    r->column = c == '\n' ? 0 : r->column + 1;
    return c;
}

static bool is_space(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static void refuse_byte(const struct reader *r, size_t column, int byte)
{
    die(BAD_INPUT,
        "%s:%zu:%zu: byte 0x%02x is not plain text (ASCII); unpack a "
        "compressed file, and save a spreadsheet or UTF-16 as UTF-8",
        r->name, r->word_line, column, (unsigned char)byte);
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
            refuse_byte(r, r->word_column + i, r->word[i]);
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
        if (c == 0)
            refuse_byte(r, r->column, c);
        if ((length || !is_space(c)) && length + 1 < sizeof r->word)
            r->word[length++] = (char)c;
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

static bool quick_integer(struct reader *r, int64_t *value, int64_t least,
                          int64_t most)
{
    const char *c = r->buffer + r->at;
    size_t line = r->line, column = r->column;
    for (; is_space(*c); c++)
        line += *c == '\n', column = *c == '\n' ? 0 : column + 1;
    int minus = *c == '-';
    // find the count of digits after any minus, and their sum
    const uint64_t ones = 0x0101010101010101;
    uint64_t sum = 0;
    memcpy(&sum, c + minus, 8);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        sum = __builtin_bswap64(sum);
    sum ^= '0' * ones;
    uint64_t others = ((sum + 118 * ones) | sum) & 128 * ones;
    int count = others ? __builtin_ctzll(others) / 8 : 8;
    sum <<= (64 - 8 * count) % 64;
    sum = (sum * 10 + (sum >> 8)) & 0x00ff00ff00ff00ff;
    sum = (sum * 100 + (sum >> 16)) & 0x0000ffff0000ffff;
    sum = (sum * 10000 + (sum >> 32)) & 0xffffffff;
    for (; count >= 8 && count < 18 && isdigit((unsigned char)c[minus + count]);
         count++)
        sum = 10 * sum + (c[minus + count] - '0');
    int length = minus + count;
    *value = minus ? -(int64_t)sum : (int64_t)sum;
    if (!count || !is_space(c[length]) || *value < least || *value > most)
        return false;
    memcpy(r->word, c, 24);
    r->word[length] = '\0';
    r->word_line = line, r->word_column = column + 1;
    r->line = line + (c[length] == '\n');
    r->column = (column + length + 1) * (c[length] != '\n');
    r->at = c + length + 1 - r->buffer;
    return true;
}

int64_t read_integer(struct reader *r, const char *what, int64_t least,
                     int64_t most)
{
    int64_t value = 0;
    if (quick_integer(r, &value, least, most))
        return value;
    need_word(r, what);
    char *end = NULL, expected[200];
    errno = 0;
    value = strtoll(r->word, &end, 10);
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
    note_input(r->file, r->name);
    fill_buffer(r);
}

void reader_expect(struct reader *r, double count, const char *what)
{
    struct stat status;
    if (fstat(fileno(r->file), &status) != 0 || !S_ISREG(status.st_mode))
        return;
    size_t left = status.st_size - ftello(r->file) + (r->end - r->at);
    if ((double)left < 2 * count - 1)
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
