// Tangled from the chapter simulator; edit that.
#include "gpusim/command/command.h"
#include <sys/stat.h>

static void refuse_input(const char *option, const char *output,
                         const char *input)
{
    struct stat a, b;
    if (output && stat(input, &a) == 0 && stat(output, &b) == 0 &&
        S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino)
        stop(BAD_USAGE, "gpusim: %s would write over the input %s", option,
             input);
}

static bool is_named_as_source(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && position(dot + 1, strlen(dot + 1),
                           "cu cuh c cc cpp cxx h hh hpp hxx inc inl") >= 0;
}

static void refuse_source(const char *option, const char *path, bool is_text)
{
    if (!path || may_replace(path, "\177ELF") || may_replace(path, "!<arch>"))
        return;
    bool preprocessed = may_replace(path, "# 0 \"");
    char *real = realpath(path, NULL);
    if (!is_text || (!preprocessed && real && is_named_as_source(real)))
        stop(BAD_USAGE,
             "gpusim: %s would write over %s, which no compiler made\n"
             "is a name missing after %s? If not, remove that file first",
             option, path, option);
    free(real);
}

static void protect_from(const struct order *o, const char *option,
                         const char *report)
{
    if (report &&
        (ends(report, ".cu") || ends(report, ".py") || *report == '-'))
        stop(BAD_USAGE, "gpusim: %s needs a file to write, not %s", option,
             report);
    for (size_t i = 0; i < o->paths.count; i++)
        refuse_input(option, report, o->paths.list[i]);
    for (const char *const *word = o->arguments; *word; word++)
        refuse_input(option, report, *word);
}

void protect_files(const struct order *o)
{
    protect_from(o, "--csv", o->settings.csv);
    protect_from(o, "--json", o->settings.json);
    for (size_t i = 0; i < o->paths.count; i++)
        refuse_input("-o", o->output, o->paths.list[i]);
    refuse_source("-o", o->output, o->device_only);
    refuse_source("-MF", o->rules, true);
}
