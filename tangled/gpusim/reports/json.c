// Tangled from the chapter simulator; edit that.
#include "gpusim/reports/reports.h"
#include <locale.h>
#include <wchar.h>

static void write_string(FILE *to, const char *s, size_t bytes)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL),
             before = uselocale(utf8);
    fputc('"', to);
    for (const char *end = s + bytes; s < end;) {
        size_t length = mbrlen(s, end - s, &(mbstate_t){0});
        if (length > 4)
            fputs("\\ufffd", to), length = 1;
        else if ((unsigned char)*s < ' ' || *s == '"' || *s == '\\')
            fprintf(to, "\\u%04x", *s);
        else
            fwrite(s, 1, length, to);
        s += length;
    }
    fputc('"', to);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
}

static void write_finding(FILE *to, const struct finding *f)
{
    static const char *const kinds[] = {[FAULTY] = "fault",
                                        [BAD_USAGE] = "usage",
                                        [NOT_SIMULATED] = "not simulated",
                                        [WORSE] = "worse"};
    const char *colon = strstr(f->text, ": "), *line = colon;
    while (line && line > f->text && strchr("0123456789", line[-1]))
        line--;
    fprintf(to, "{\"kind\": \"%s\"", kinds[f->status]);
    if (line != colon && line > f->text && line[-1] == ':') {
        fputs(", \"file\": ", to),
            write_string(to, f->text, line - 1 - f->text);
        fprintf(to, ", \"line\": %lu", strtoul(line, NULL, 10));
    }
    if (colon && begins(colon, ": kernel ")) {
        const char *name = colon + strlen(": kernel ");
        fputs(", \"kernel\": ", to),
            write_string(to, name, strcspn(name, ": "));
    }
    fputs(", \"message\": ", to), write_string(to, f->text, strlen(f->text));
    fputc('}', to);
}

static void write_cells(FILE *to, const struct table *t, const struct row *row)
{
    for (int i = 0; i < row->count; i++) {
        const char *name = t->rows->cells[i], *value = row->cells[i];
        if (*value)
            fprintf(to, "%s\"%s\": ", i ? ", " : "{", name);
        if (*value && position(name, strlen(name), "kernel file limit") >= 0)
            write_string(to, value, strlen(value));
        else
            fputs(value, to);
    }
}

void write_json(FILE *to, const struct settings *s, const struct record *r,
                const struct table *t)
{
    fprintf(to, "{\"version\": 1, \"card\": \"%s\", \"sampled\": %s,\n",
            s->card.name, s->sample ? "true" : "false");
    fputs(" \"findings\": [", to);
    for (size_t i = 0; i < r->count; i++)
        fputs(i ? ",\n  " : "\n  ", to), write_finding(to, &r->findings[i]);
    fputs("],\n \"kernels\": [", to);
    for (size_t i = 1; i < t->count;) {
        fputs(i > 1 ? ",\n  " : "\n  ", to), write_cells(to, t, &t->rows[i]);
        fputs(", \"lines\": [", to);
        for (size_t first = ++i; i < t->count && *cell(t, i, "line"); i++) {
            fputs(i > first ? ",\n   " : "\n   ", to);
            write_cells(to, t, &t->rows[i]), fputc('}', to);
        }
        fputs("]}", to);
    }
    fputs("]}\n", to);
}
