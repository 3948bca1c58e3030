// Tangled from the chapter simulator; edit that.
#include "gpusim/reports/reports.h"
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void append(const char *folder, const char *name, const char *data,
                   size_t bytes)
{
    char *path = text("%s/%s", folder, name);
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (file < 0 || write(file, data, bytes) != (ssize_t)bytes)
        say("gpusim: cannot write %s: %s", path, strerror(errno));
    if (file >= 0)
        close(file);
    free(path);
}

void leave_finding(const char *folder, const struct finding *f, bool handled)
{
    char *part = text("%d%d%s", f->status, handled, f->text);
    append(folder, "findings", part, strlen(part) + 1);
    free(part);
}

void leave_rows(const char *folder, const char *rows)
{
    if (*rows)
        append(folder, "rows", rows, strlen(rows));
}

struct record gather_record(const char *folder, struct finding **unhandled)
{
    size_t bytes = 0;
    const char *rows = read_whole(text("%s/rows", folder), &(size_t){0});
    char *all = read_whole(text("%s/findings", folder), &bytes);
    struct record r = {.rows = rows ? rows : ""};
    *unhandled = NULL;
    for (char *at = all; all && at < all + bytes; at += strlen(at) + 1) {
        struct finding f = {*at - '0', at + 2};
        APPEND(r.findings, r.count) = f;
        if (at[1] == '0' && !*unhandled)
            *unhandled = copy_of(&f, sizeof f);
    }
    return r;
}
