// Tangled from chapters/91-readers.nw; edit that file.
#include "readers/output.h"
#include "harness/base.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

FILE *output_open(struct output *o, const char *path)
{
    o->path = path;
    int length = snprintf(o->partial, sizeof o->partial, "%s.%ld.partial", path,
                          (long)getpid());
    errno = ENAMETOOLONG;
    o->file = length < PATH_MAX ? fopen(o->partial, "wbx") : NULL;
    if (!o->file)
        die(BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    return o->file;
}

void output_commit(struct output *o)
{
    bool failed = ferror(o->file);
    failed |= fclose(o->file) != 0;
    if (failed || rename(o->partial, o->path) != 0) {
        int cause = errno;
        remove(o->partial);
        die(BAD_INPUT, "cannot write %s: %s", o->path, strerror(cause));
    }
}

void print_integer(FILE *file, int64_t value, char after)
{
    char digits[20];
    int count = 0;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (; count == 0 || rest > 0; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    if (value < 0)
        putc_unlocked('-', file);
    while (count > 0)
        putc_unlocked(digits[--count], file);
    putc_unlocked(after, file);
}
