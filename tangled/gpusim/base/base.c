// Tangled from the chapter sim-ptx; edit that.
#include "gpusim/base/base.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <setjmp.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void *got(void *memory)
{
    if (!memory || memory == MAP_FAILED) {
        fputs("gpusim: this machine has no more memory to give\n", stderr);
        _exit(NOT_SIMULATED);
    }
    return memory;
}

void *zeroed(size_t count, size_t each)
{
    return got(calloc(MAX(count, 1), MAX(each, 1)));
}

void *aligned_zeros(size_t bytes)
{
    bytes = ROUND_UP(bytes + 1, 64);
    return memset(got(aligned_alloc(64, bytes)), 0, bytes);
}

void *copy_of(const void *original, size_t bytes)
{
    return memcpy(got(malloc(MAX(bytes, 1))), original, bytes);
}

enum { SMALL = 1 << 16, HUGE_PAGE = 2 << 20 };

void *reserve(size_t bytes)
{
    if (bytes < SMALL)
        return aligned_zeros(bytes);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char *memory = got(mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0));
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes >= 2UL * HUGE_PAGE)
        madvise(memory + skipped, bytes - skipped, MADV_HUGEPAGE);
    return memory;
}

void unreserve(void *memory, size_t bytes)
{
    if (bytes < SMALL || !memory)
        free(memory);
    else
        munmap(memory, bytes);
}

void *with_room(void *array, size_t count, size_t each)
{
    if (count & (count - 1))
        return array;
    return got(realloc(array, MAX(2 * count, 1) * each));
}

char *text_of(const char *format, va_list arguments)
{
    char *made = NULL;
    return got(vasprintf(&made, format, arguments) < 0 ? NULL : made);
}

char *text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *made = text_of(format, arguments);
    va_end(arguments);
    return made;
}

bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool begins(const char *string, const char *start)
{
    return strncmp(string, start, strlen(start)) == 0;
}

bool ends(const char *string, const char *end)
{
    size_t all = strlen(string), last = strlen(end);
    return all >= last && same(string + all - last, end);
}

int position(const char *word, size_t length, const char *list)
{
    for (int n = 0; list && *list; n++) {
        size_t span = strcspn(list, " ");
        if (span == length && strncmp(word, list, length) == 0)
            return n;
        list += span + (list[span] == ' ');
    }
    return -1;
}

struct pair {
    const char *name;
    void *value;
};

static int by_name(const void *a, const void *b)
{
    const struct pair *x = a, *y = b;
    return strcmp(x->name, y->name);
}

void *look_up(void *const *table, const char *name)
{
    struct pair **found = tfind(&(struct pair){name, NULL}, table, by_name);
    return found ? (*found)->value : NULL;
}

void **entry(void **table, const char *name)
{
    struct pair key = {name, NULL};
    struct pair **found = got(tsearch(&key, table, by_name));
    if (*found == &key) {
        *found = zeroed(1, sizeof key);
        (*found)->name = text("%s", name);
    }
    return &(*found)->value;
}

int run_tool(const char *const *command, char **said)
{
    int file = memfd_create("said", MFD_CLOEXEC), status = 0;
    pid_t child;
    posix_spawn_file_actions_t plan;
    posix_spawn_file_actions_init(&plan);
    posix_spawn_file_actions_adddup2(&plan, file, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&plan, file, STDERR_FILENO);
    int failed = posix_spawnp(&child, command[0], &plan, NULL,
                              (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&plan);
    while (!failed && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    off_t length = lseek(file, 0, SEEK_END);
    *said = zeroed(MAX(length, 0) + 1, 1);
    failed |= pread(file, *said, length, 0) < 0;
    close(file);
    return failed ? -1 : WIFEXITED(status) ? WEXITSTATUS(status) : 128;
}

char *read_whole(const char *path, size_t *bytes)
{
    enum { MOST = 1 << 30 };
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    char *all = reserve(MOST + 1);
    *bytes = fread(all, 1, MOST, file);
    int error = ferror(file) ? errno : *bytes == MOST ? EFBIG : 0;
    fclose(file);
    if (error)
        unreserve(all, MOST + 1);
    return (errno = error) ? NULL : all;
}

bool may_replace(const char *path, const char *start)
{
    struct stat old;
    if (stat(path, &old) != 0 || !S_ISREG(old.st_mode) || old.st_size == 0)
        return true;
    char first[64] = "";
    FILE *file = fopen(path, "rb");
    bool alike =
        file && fread(first, 1, sizeof first - 1, file) && begins(first, start);
    if (file)
        fclose(file);
    return alike;
}

double seconds_now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

struct style style = {.root = ""};

static void print(const char *start, char *message)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr); // rub out a line of progress
    for (char *line; (line = strsep(&message, "\n"));) {
        fprintf(stderr, "%s%s", start, line);
        start = style.one_line ? "; " : "\n    ";
    }
    fputc('\n', stderr);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = text_of(format, arguments);
    va_end(arguments);
    print("", message);
    free(message);
}

static _Thread_local sigjmp_buf *catcher;
static _Thread_local struct finding *thrown;

void stop(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding found = {status, text_of(format, arguments)};
    va_end(arguments);
    if (!catcher)
        conclude(&found);
    thrown = copy_of(&found, sizeof found);
    siglongjmp(*catcher, 1);
}

struct finding *attempt(void (*function)(void *), void *argument)
{
    sigjmp_buf here, *outer = catcher;
    catcher = &here;
    if (sigsetjmp(here, false) == 0)
        function(argument), thrown = NULL;
    catcher = outer;
    return thrown;
}

void conclude(const struct finding *found)
{
    static pthread_mutex_t first = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    pthread_mutex_lock(&first);
    void (*hook)(void) = style.before_concluding;
    style.before_concluding = NULL;
    if (hook)
        hook();
    fflush(stdout);
    print(style.one_line ? "error: " : "", text("%s", found->text));
    void (*last)(const struct finding *) = style.on_conclusion;
    style.on_conclusion = NULL;
    if (last)
        last(found);
    _exit(found->status);
}
