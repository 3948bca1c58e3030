// Tangled from chapters/07-tsp.nw; edit that file.
#include "readers/text.h"
#include "tsp/job.h"
#include <stdlib.h>
#include <string.h>

enum { FARTHEST = 1 << 24 }; // floats hold every whole number up to this

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static double angle(double v)
{
    return 3.141592 * (trunc(v) + 5 * (v - trunc(v)) / 3) / 180;
}

static double distance(const char *type, const double *a, const double *b)
{
    double square = pow(a[0] - b[0], 2) + pow(a[1] - b[1], 2);
    if (is(type, "EUC_2D"))
        return floor(sqrt(square) + 0.5);
    if (is(type, "ATT"))
        return ceil(sqrt(square / 10));
    double q1 = cos(angle(a[1]) - angle(b[1]));
    double q2 = cos(angle(a[0]) - angle(b[0]));
    double q3 = cos(angle(a[0]) + angle(b[0]));
    double cosine = ((1 + q1) * q2 - (1 - q1) * q3) / 2;
    return floor(6378.388 * acos(fmax(-1, fmin(cosine, 1))) + 1);
}

struct header {
    size_t n;
    char type[128], format[128];
};

static _Noreturn void refuse(const struct reader *r, const char *why,
                             const char *what)
{
    die(BAD_INPUT, "%s:%zu: %s '%s'", r->name, r->word_line, why, what);
}

// Reads up to the next section, and returns its name; or "EOF".
static const char *next_section(struct reader *r, struct header *h)
{
    while (read_line(r)) {
        char *key = r->word, *end = key + strcspn(key, " \t:");
        char *value = end + strspn(end, " \t:"), *rest = NULL;
        if (!*value && !strchr(end, ':'))
            return key;
        if (!memchr(end, ':', value - end))
            refuse(r, "expected 'KEY: value' or a section, found", key);
        *end = '\0';
        if (strstr(key, "_SECTION"))
            return key;
        // take note of one key and its value
        if (is(key, "DIMENSION")) {
            long n = strtol(value, &rest, 10);
            if (*rest || n < 1 || n > MOST_CITIES || h->n)
                refuse(r, "expected one DIMENSION, from 1 to 5000, found",
                       value);
            h->n = n;
        } else if (is(key, "EDGE_WEIGHT_TYPE")) {
            snprintf(h->type, sizeof h->type, "%s", value);
            if (!is(value, "EUC_2D") && !is(value, "ATT") &&
                !is(value, "GEO") && !is(value, "EXPLICIT"))
                refuse(r, "expected EUC_2D, ATT, GEO or EXPLICIT, found",
                       value);
        } else if (is(key, "EDGE_WEIGHT_FORMAT")) {
            snprintf(h->format, sizeof h->format, "%s", value);
        } else if (is(key, "TYPE") && strncmp(value, "TSP", 3) != 0 &&
                   !is(value, "TOUR")) {
            refuse(r, "only the symmetric TYPE, TSP, is solved here, not",
                   value);
        }
    }
    return "EOF";
}

static double *read_points(struct reader *r, size_t n)
{
    double *points = allocate(2 * n, sizeof *points);
    bool seen[MOST_CITIES] = {0};
    for (size_t line = 0; line < n; line++) {
        size_t id = read_integer(r, "a city's number", 1, n) - 1;
        if (seen[id])
            refuse(r, "a second line for city", r->word);
        seen[id] = true;
        points[2 * id] = read_double(r, "a coordinate");
        points[2 * id + 1] = read_double(r, "a coordinate");
    }
    return points;
}

static void measure(struct job *job, const struct reader *r, const char *type)
{
    for (size_t n = job->n, i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++) {
            double d = distance(type, job->points + 2 * i, job->points + 2 * j);
            if (!(d <= FARTHEST))
                die(BAD_INPUT, "%s: cities %zu and %zu are more than %d apart",
                    r->name, j + 1, i + 1, FARTHEST);
            job->table[i * n + j] = job->table[j * n + i] = (float)d;
        }
}

static void read_weights(struct job *job, struct reader *r, const char *format)
{
    bool full = is(format, "FULL_MATRIX"), upper = is(format, "UPPER_ROW");
    if (!full && !upper && !is(format, "LOWER_DIAG_ROW"))
        refuse(r,
               "EDGE_WEIGHT_FORMAT must be FULL_MATRIX, UPPER_ROW or "
               "LOWER_DIAG_ROW, not",
               format);
    for (size_t n = job->n, i = 0; i < n; i++)
        for (size_t j = upper ? i + 1 : 0; j < (full || upper ? n : i + 1);
             j++) {
            int64_t most = i == j ? INT64_MAX : FARTHEST;
            float d = (float)read_integer(r, "a distance", 0, most);
            if (full && j < i && d != job->table[i * n + j])
                refuse(r, "the matrix is not symmetric at", r->word);
            job->table[i * n + j] = job->table[j * n + i] = i == j ? 0 : d;
        }
}

struct job *read_instance(const char *path)
{
    struct reader r;
    struct header h = {0};
    reader_open(&r, path);
    const char *section = next_section(&r, &h);
    if (!h.n || !*h.type)
        refuse(&r, "DIMENSION and EDGE_WEIGHT_TYPE must come before", section);
    bool listed = is(h.type, "EXPLICIT"), complete = false;
    double n = h.n;
    reader_expect(&r, listed ? n * (n - 1) / 2 : 3 * n, "numbers");
    require_room(&h.n);
    struct job *job = job_allocate(h.n);
    for (; !is(section, "EOF"); section = next_section(&r, &h))
        if (is(section, "DISPLAY_DATA_SECTION")) {
            free(read_points(&r, job->n));
        } else if (is(section, "NODE_COORD_SECTION") && !job->points) {
            job->points = read_points(&r, job->n), complete |= !listed;
        } else if (is(section, "EDGE_WEIGHT_SECTION") && listed && !complete) {
            read_weights(job, &r, h.format), complete = true;
        } else {
            refuse(&r, "expected EOF or a section that suits the header, found",
                   section);
        }
    if (!complete)
        refuse(&r, "there are no distances before", section);
    if (!listed)
        measure(job, &r, h.type);
    fclose(r.file);
    return job;
}

double read_tour_length(const struct job *job, const char *path)
{
    struct reader r;
    struct header h = {0};
    uint16_t tour[MOST_CITIES];
    reader_open(&r, path);
    const char *section = next_section(&r, &h);
    if (!is(section, "TOUR_SECTION"))
        refuse(&r, "expected TOUR_SECTION, found", section);
    for (int i = 0; i < job->n; i++)
        tour[i] = read_integer(&r, "a city's number", 1, job->n) - 1;
    read_integer(&r, "the end of the tour", -1, -1);
    fclose(r.file);
    double length = length_of(job, tour);
    if (isnan(length))
        die(BAD_INPUT, "%s: the tour visits a city twice", path);
    return length;
}
