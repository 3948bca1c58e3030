// Tangled from the chapter tsp; edit that.
#include "readers/text.h"
#include "tsp/job.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FARTHEST = 1 << 24 }; // floats hold every whole number up to this

static bool is(const char *a, const char *b)
{
    return strcasecmp(a, b) == 0;
}

static _Noreturn void refuse(const struct reader *r, const char *why,
                             const char *what)
{
    die(BAD_INPUT, "%s:%zu: %s '%s'", r->name, r->word_line, why, what);
}

static const struct type {
    const char *name;
    enum metric metric;
    int axes;
} types[] = {{"EUC_2D", EUC, 2},       {"EUC_3D", EUC, 3}, {"MAN_2D", MAN, 2},
             {"MAN_3D", MAN, 3},       {"MAX_2D", MAX, 2}, {"MAX_3D", MAX, 3},
             {"CEIL_2D", CEIL, 2},     {"ATT", ATT, 2},    {"GEO", GEO, 2},
             {"EXPLICIT", EXPLICIT, 2}};

static const struct type *type_named(const struct reader *r, const char *name)
{
    for (size_t t = 0; t < sizeof types / sizeof *types; t++)
        if (is(name, types[t].name))
            return &types[t];
    refuse(r,
           "EDGE_WEIGHT_TYPE must be EUC_2D, EUC_3D, MAN_2D, MAN_3D, MAX_2D, "
           "MAX_3D, CEIL_2D, ATT, GEO or EXPLICIT, not",
           name);
}

enum { BELOW = 1, DIAGONAL = 2, ABOVE = 4, WHOLE = 7 };

static const struct {
    const char *name;
    int parts;
} layouts[] = {{"FULL_MATRIX", WHOLE},
               {"UPPER_ROW", ABOVE},
               {"LOWER_COL", ABOVE},
               {"LOWER_ROW", BELOW},
               {"UPPER_COL", BELOW},
               {"UPPER_DIAG_ROW", DIAGONAL | ABOVE},
               {"LOWER_DIAG_COL", DIAGONAL | ABOVE},
               {"LOWER_DIAG_ROW", BELOW | DIAGONAL},
               {"UPPER_DIAG_COL", BELOW | DIAGONAL}};

static int parts_listed(const struct reader *r, const char *name)
{
    for (size_t l = 0; l < sizeof layouts / sizeof *layouts; l++)
        if (is(name, layouts[l].name))
            return layouts[l].parts;
    refuse(r,
           "EDGE_WEIGHT_FORMAT must be FULL_MATRIX or one of the eight "
           "triangles, such as UPPER_ROW or LOWER_DIAG_COL, not",
           name);
}

struct header {
    size_t n;
    const struct type *type;
    char format[128];
    bool in_space; // the cities are said to have three coordinates
};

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
        if (end - key > 8 && is(end - 8, "_SECTION"))
            return key;
        // take note of one key and its value
        if (is(key, "DIMENSION")) {
            long n = strtol(value, &rest, 10);
            if (*rest || n < 1 || n > MOST_CITIES || h->n)
                refuse(r, "expected one DIMENSION, from 1 to 100000, found",
                       value);
            h->n = n;
        } else if (is(key, "EDGE_WEIGHT_TYPE")) {
            h->type = type_named(r, value);
        } else if (is(key, "EDGE_WEIGHT_FORMAT")) {
            snprintf(h->format, sizeof h->format, "%s", value);
        } else if (is(key, "NODE_COORD_TYPE")) {
            h->in_space = is(value, "THREED_COORDS");
        } else if (is(key, "TYPE") && strncasecmp(value, "TSP", 3) != 0 &&
                   !is(value, "TOUR")) {
            refuse(r, "only the symmetric TYPE, TSP, is solved here, not",
                   value);
        }
    }
    if (r->word_line == 0)
        die(BAD_INPUT, "%s: the file is empty", r->name);
    return "EOF";
}

static double *read_points(struct reader *r, size_t n, int axes)
{
    double *points = allocate(3 * n, sizeof *points);
    bool seen[MOST_CITIES] = {0};
    for (size_t line = 0; line < n; line++) {
        size_t id = read_integer(r, "a city's number", 1, n) - 1;
        if (seen[id])
            refuse(r, "a second line for city", r->word);
        seen[id] = true;
        for (int k = 0; k < 3; k++)
            points[3 * id + k] = k < axes ? read_double(r, "a coordinate") : 0;
    }
    return points;
}

static void measure(struct job *job, const struct reader *r)
{
    const double *p = job->points;
    for (size_t n = job->n, i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++) {
            double d = distance(job->metric, p + 3 * i, p + 3 * j);
            if (!(d <= FARTHEST))
                die(BAD_INPUT, "%s: cities %zu and %zu are more than %d apart",
                    r->name, j + 1, i + 1, FARTHEST);
            job->table[i * n + j] = job->table[j * n + i] = (float)d;
        }
}

static void check_the_extent(const struct job *job, const struct reader *r)
{
    const double *p = job->points;
    double low[] = {p[0], p[1], p[2]}, high[] = {p[0], p[1], p[2]};
    for (int i = 0; i < 3 * job->n; i++) {
        low[i % 3] = fmin(low[i % 3], p[i]);
        high[i % 3] = fmax(high[i % 3], p[i]);
    }
    enum metric metric = job->metric == GEO ? EUC : job->metric;
    if (!(distance(metric, low, high) <= FARTHEST))
        die(BAD_INPUT, "%s: the box that holds the cities is over %d across",
            r->name, FARTHEST);
}

static void read_weights(struct job *job, struct reader *r, int parts)
{
    for (size_t n = job->n, i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            if (!(parts & (j < i ? BELOW : j > i ? ABOVE : DIAGONAL)))
                continue;
            int64_t most = i == j ? INT64_MAX : FARTHEST;
            float d = (float)read_integer(r, "a distance", 0, most);
            if (parts == WHOLE && j < i && d != job->table[i * n + j])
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
    if (!h.n || !h.type)
        refuse(&r, "DIMENSION and EDGE_WEIGHT_TYPE must come before", section);
    bool listed = h.type->metric == EXPLICIT, complete = false;
    // make sure that the file and the memory can hold the instance
    if (listed && h.n > MOST_IN_TABLE)
        die(BAD_INPUT,
            "%s: an EXPLICIT matrix may have at most %d cities, not %zu",
            r.name, MOST_IN_TABLE, h.n);
    double n = h.n;
    reader_expect(&r, listed ? n * (n - 1) / 2 : 3 * n, "numbers");
    require_room(&h.n);
    struct job *job = job_allocate(h.n);
    job->metric = h.type->metric;
    job->axes = listed && h.in_space ? 3 : h.type->axes;
    for (; !is(section, "EOF"); section = next_section(&r, &h)) {
        // read one section
        if (is(section, "DISPLAY_DATA_SECTION")) {
            free(read_points(&r, job->n, 2));
        } else if (is(section, "NODE_COORD_SECTION") && !job->points) {
            job->points = read_points(&r, job->n, job->axes);
            complete |= !listed;
        } else if (is(section, "EDGE_WEIGHT_SECTION") && listed && !complete) {
            read_weights(job, &r, parts_listed(&r, h.format));
            complete = true;
        } else if (is(section, "FIXED_EDGES_SECTION")) {
            refuse(&r,
                   "fixed edges are not supported; to find a tour that need "
                   "not use them, remove the section",
                   section);
        } else {
            refuse(&r, "expected EOF or a section that suits the header, found",
                   section);
        }
    }
    if (!complete)
        refuse(&r, "there are no distances before", section);
    if (!job->table)
        check_the_extent(job, &r);
    else if (!listed)
        measure(job, &r);
    fclose(r.file);
    return job;
}

double read_tour_length(const struct job *job, const char *path)
{
    struct reader r;
    struct header h = {0};
    uint32_t *tour = allocate(job->n, sizeof *tour);
    reader_open(&r, path);
    const char *section = next_section(&r, &h);
    if (!is(section, "TOUR_SECTION"))
        refuse(&r, "expected TOUR_SECTION, found", section);
    for (int i = 0; i < job->n; i++)
        tour[i] = read_integer(&r, "a city's number", 1, job->n) - 1;
    read_integer(&r, "the end of the tour", -1, -1);
    fclose(r.file);
    double length = length_of(job, tour);
    free(tour);
    if (isnan(length))
        die(BAD_INPUT, "%s: the tour visits a city twice", path);
    return length;
}
