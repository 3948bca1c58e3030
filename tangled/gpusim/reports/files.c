// Tangled from the chapter simulator; edit that.
#include "gpusim/reports/reports.h"
#include <errno.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

static char *partial_name(const char *path)
{
    struct stat old;
    return stat(path, &old) != 0 || S_ISREG(old.st_mode)
               ? text("%s.%d.partial", path, getpid())
               : NULL;
}

// The program may change its folder before it ends.
static const char *whole_path(const char *path)
{
    char *real = realpath(path, NULL), *here = getcwd(NULL, 0);
    const char *whole = real           ? real
                        : *path == '/' ? path
                                       : text("%s/%s", here, path);
    free(here);
    return whole;
}

static const char *prepare_file(const char *path, const char *option,
                                const char *start, const char *kind)
{
    if (!may_replace(path, start))
        stop(BAD_USAGE, "gpusim: %s would write over %s, which is not %s",
             option, path, kind);
    struct stat old;
    const char *whole = whole_path(path);
    char *partial = partial_name(whole);
    FILE *trial = partial ? fopen(partial, "w") : NULL;
    int why = trial || !partial ? 0 : errno;
    if (trial)
        fclose(trial), unlink(partial);
    if (stat(path, &old) == 0 &&
        (S_ISDIR(old.st_mode) || !(old.st_mode & 0222)))
        why = S_ISDIR(old.st_mode) ? EISDIR : EACCES;
    if (why)
        stop(BAD_USAGE, "gpusim: cannot write %s: %s", path, strerror(why));
    free(partial);
    return whole;
}

void prepare_reports(struct settings *s)
{
    if (s->csv)
        s->csv =
            prepare_file(s->csv, "--csv", "kernel,file,line,", "a profile");
    if (s->json)
        s->json = prepare_file(s->json, "--json",
                               "{\"version\": 1, \"card\": ", "a report");
    if (s->baseline)
        require_baseline(s->baseline), s->baseline = whole_path(s->baseline);
    if (s->csv && ((s->json && same(s->csv, s->json)) ||
                   (s->baseline && same(s->csv, s->baseline))))
        stop(BAD_USAGE, "gpusim: --csv needs a file of its own, not %s",
             s->csv);
}

static void save(const char *path, const char *content)
{
    char *partial = partial_name(path);
    FILE *file = fopen(partial ? partial : path, "w");
    bool saved = file && fputs(content, file) >= 0;
    if (!file || fclose(file) != 0 || !saved ||
        (partial && rename(partial, path) != 0)) {
        const char *why = strerror(errno);
        if (partial)
            unlink(partial);
        stop(BAD_USAGE, "gpusim: cannot write %s: %s", path, why);
    }
    free(partial);
}

bool write_reports(const struct settings *s, struct record *r, bool complete)
{
    char *csv = text("%s\n%s", profile_columns, r->rows), *json = NULL;
    struct table table = read_table(csv);
    size_t count = r->count, bytes = 0;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL),
             users = uselocale(plain);
    if (s->baseline && complete)
        compare_with_baseline(s, &table, r);
    if (s->csv && complete)
        save(s->csv, csv);
    FILE *to = s->json ? open_memstream(&json, &bytes) : NULL;
    if (to)
        write_json(to, s, r, &table), fclose(to), save(s->json, json);
    uselocale(users), freelocale(plain);
    free(table.rows), free(csv), free(json);
    return r->count > count;
}
