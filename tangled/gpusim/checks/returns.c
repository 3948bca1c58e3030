// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/checks.h"
#include <regex.h>
#include <stdio.h>

static bool branches_at(const struct program *p, const char *path,
                        unsigned line)
{
    for (const struct instruction *in = p->code; in < p->code + p->length; in++)
        if (in->guarded && !in->toolkit && site_line(in->site) == line &&
            same(site_path(in->site), path))
            return true;
    return false;
}

static bool may_return(const struct program *p, const char *path,
                       unsigned first, unsigned last)
{
    regex_t leaves, keyword, macro;
    regcomp(&keyword, "\\b(if|for|while|switch)\\b", REG_EXTENDED | REG_NOSUB);
    regcomp(&leaves, "\\b(return|exit|goto)\\b", REG_EXTENDED | REG_NOSUB);
    regcomp(&macro, "^\\s*\\w+\\s*(\\(.*\\))?\\s*;?\\s*(//.*)?$",
            REG_EXTENDED | REG_NOSUB | REG_NEWLINE);
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t room = 0;
    bool may = !file;
    for (unsigned n = 1; !may && n <= last && getline(&line, &room, file) > 0;
         n++)
        if (n >= first && regexec(&leaves, line, 0, NULL, 0) == 0)
            may = true;
        else if (n >= first && regexec(&keyword, line, 0, NULL, 0) != 0)
            may = branches_at(p, path, n) &&
                  regexec(&macro, line, 0, NULL, 0) == 0;
    if (file)
        fclose(file);
    free(line), regfree(&leaves), regfree(&keyword), regfree(&macro);
    return may;
}

bool binds_every_thread(const struct program *p,
                        const struct instruction *barrier)
{
    const char *path = site_path(p->code->site);
    unsigned first = site_line(p->code->site), last = 0;
    if (!first || site_line(barrier->site) < first ||
        barrier->routine != p->routines ||
        !same(site_path(barrier->site), path))
        return false;
    for (const struct instruction *in = p->code;
         in < p->code + p->routines->end; in++)
        if (in->run != leave && same(site_path(in->site), path))
            last = MAX(last, site_line(in->site));
    return !may_return(p, path, first, last + 3);
}
