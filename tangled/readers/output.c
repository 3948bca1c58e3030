// Tangled from the chapter readers; edit that.
#define _GNU_SOURCE // for O_TMPFILE
#include "readers/output.h"
#include "basics/base.h"
#include "basics/random.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void refuse(const char *path, const char *why)
{
    die(BAD_INPUT, "cannot write %s: %s", path, why);
}

static struct input {
    struct stat status;
    char *name;
    struct input *next;
} * inputs;

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

void note_input(FILE *file, const char *name)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return;
    struct input *input = allocate(1, sizeof *input);
    *input = (struct input){status, strdup(name), inputs};
    inputs = input;
}

void check_output(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    for (const struct input *input = inputs; input; input = input->next)
        if (same_file(&status, &input->status))
            die(BAD_INPUT, "cannot write %s: it is also an input (%s)", path,
                input->name);
    if (S_ISDIR(status.st_mode))
        refuse(path, strerror(EISDIR));
    if (!(status.st_mode & 0222) || access(path, W_OK) != 0)
        refuse(path, "it is read-only");
}

// A descriptor that writes to the path itself, or -1 for an ordinary file.
static int open_in_place(const char *path, const struct stat *status)
{
    struct stat other;
    fflush(stdout);
    for (int given = 1; given < 256; given++)
        if (fstat(given, &other) == 0 && same_file(status, &other) &&
            (fcntl(given, F_GETFL) & O_ACCMODE) != O_RDONLY)
            return dup(given);
    if (S_ISREG(status->st_mode))
        return -1;
    int descriptor = open(path, O_WRONLY);
    if (descriptor < 0)
        refuse(path, strerror(errno));
    return descriptor;
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static void follow_links(const char *path, char *target)
{
    char link[PATH_MAX];
    ssize_t length = snprintf(link, sizeof link, "%s", path);
    *target = '\0';
    for (int hops = 0; length >= 0; hops++) {
        int kept = *link == '/' ? 0 : folder_length(target);
        if (hops > 40 || kept + length >= PATH_MAX - 32)
            refuse(path, strerror(hops > 40 ? ELOOP : ENAMETOOLONG));
        snprintf(target + kept, PATH_MAX - kept, "%.*s", (int)length, link);
        length = readlink(target, link, sizeof link);
    }
}

static char unfinished[PATH_MAX];

static void remove_unfinished(void)
{
    unlink(unfinished);
}

static void stopped(int number)
{
    remove_unfinished();
    signal(number, SIG_DFL), raise(number);
}

static void remove_if_stopped(const char *partial)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    if (!*unfinished)
        atexit(remove_unfinished);
    snprintf(unfinished, sizeof unfinished, "%s", partial);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (signal(signals[i], stopped) == SIG_IGN)
            signal(signals[i], SIG_IGN);
}

static int open_partial(struct output *o)
{
    int folder = folder_length(o->target), descriptor = -1;
#ifdef O_TMPFILE
    snprintf(o->partial, PATH_MAX, "%.*s.", folder, o->target);
    if (access("/proc/self/fd", F_OK) == 0)
        descriptor = open(o->partial, O_TMPFILE | O_WRONLY, 0666);
#endif
    snprintf(o->partial, PATH_MAX, "%.*s.%jx.partial", folder, o->target,
             (uintmax_t)random_bits(getpid(), (uint64_t)(1e6 * now())));
    remove_if_stopped(o->partial);
    o->named = descriptor < 0;
    return o->named ? open(o->partial, O_CREAT | O_EXCL | O_WRONLY, 0666)
                    : descriptor;
}

static bool give_name(const struct output *o)
{
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", fileno(o->file));
    return linkat(AT_FDCWD, self, AT_FDCWD, o->partial, AT_SYMLINK_FOLLOW) == 0;
}

FILE *output_open(struct output *o, const char *path)
{
    struct stat old;
    check_output(path);
    *o = (struct output){.path = path};
    bool exists = stat(path, &old) == 0;
    int descriptor = exists ? open_in_place(path, &old) : -1;
    if (descriptor < 0) {
        follow_links(path, o->target);
        descriptor = open_partial(o);
        if (exists && descriptor >= 0)
            fchmod(descriptor, old.st_mode & 0777);
    }
    if (descriptor < 0 || !(o->file = fdopen(descriptor, "wb")))
        refuse(path, strerror(errno));
    return o->file;
}

void output_commit(struct output *o)
{
    bool replaces = *o->partial;
    if (fflush(o->file) != 0 || ferror(o->file) ||
        (replaces && !o->named && !give_name(o)) || fclose(o->file) != 0 ||
        (replaces && rename(o->partial, o->target) != 0))
        refuse(o->path, strerror(errno));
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
