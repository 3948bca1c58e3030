// Tangled from the chapter sim-ptx; edit that.
#include "gpusim/base/places.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

bool in_toolkit(const char *path)
{
    bool found = begins(path, "/usr/include/") || begins(path, "/usr/lib/") ||
                 strstr(path, "/include/c++/") || strstr(path, ".cudafe1.") ||
                 strstr(path, "/triton/language/") ||
                 strstr(path, "/numba/cuda/");
    for (const char *at = path; !found && (at = strchr(at + 1, '/'));) {
        char *header = text("%.*s/cuda_runtime_api.h", (int)(at - path), path);
        found = access(header, F_OK) == 0;
        free(header);
    }
    return found;
}

static const char *shortened(const char *path)
{
    const char *last = strrchr(path, '/');
    const char *before = last ? memrchr(path, '/', last - path) : NULL;
    if (style.one_line && before)
        return before + 1;
    return path + (begins(path, style.root) ? strlen(style.root) : 0);
}

static struct line {
    const char *name, *path;
    unsigned number;
} lines[UINT16_MAX + 1];

struct origins {
    struct origin {
        const char *path, *name; // in full; as listed, less any leading ../
        unsigned line;           // 0 if it has none
    } * list;
    size_t count;
};

static struct origins *read_origins(const char *path)
{
    struct origins *all = zeroed(1, sizeof *all);
    int folder = (int)(basename(path) - path);
    FILE *file = fopen(text("%.*s.%s.lines", folder, path, path + folder), "r");
    for (char line[512]; file && fgets(line, sizeof line, file);) {
        char *colon = strrchr(line, ':');
        char *joined = text("%.*s%.*s", folder, path,
                            colon ? (int)(colon - line) : 0, line);
        char *real = colon ? realpath(joined, NULL) : NULL;
        const char *name = joined + folder;
        while (begins(name, "../"))
            name += 3;
        APPEND(all->list, all->count) = (struct origin){
            real, text("%s", name), real ? strtoul(colon + 1, NULL, 10) : 0};
        free(joined);
    }
    if (file)
        fclose(file);
    return all;
}

// Returns the name by which to call the file.
static const char *find_origin(const char **path, unsigned *line)
{
    static void *table;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    void **known = entry(&table, *path);
    const struct origins *all = *known = *known ? *known : read_origins(*path);
    pthread_mutex_unlock(&lock);
    if (*line - 1 >= all->count || !all->list[*line - 1].line)
        return shortened(*path);
    const struct origin *found = &all->list[*line - 1];
    *path = found->path, *line = found->line;
    return found->name;
}

site site_of(const char *path, unsigned line)
{
    static void *table;
    static site last;
    const char *file = find_origin(&path, &line);
    char *name = text("%s:%u", file, line);
    void **known = entry(&table, name);
    if (!*known && last < UINT16_MAX) {
        lines[++last] = (struct line){name, path, line};
        *known = &lines[last];
    } else {
        free(name);
    }
    return *known ? (site)((struct line *)*known - lines) : 0;
}

// clang-format off
const char *site_name(site s) { return s ? lines[s].name : "the toolkit"; }
const char *site_path(site s) { return s ? lines[s].path : ""; }
unsigned site_line(site s) { return lines[s].number; }
// clang-format on

_Thread_local site script_line;

void take_trace(struct trace *t)
{
    t->in_script = script_line;
    t->depth = script_line ? 0 : backtrace(t->calls, COUNT_OF(t->calls));
}

static char *lines_of(const struct trace *t)
{
    static void *answers; // by the addresses that were asked about
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    char self[32], numbers[COUNT_OF(t->calls) * 17 + 1] = "", *end = numbers;
    for (int i = 0; i < t->depth; i++) {
        Dl_info unused;
        struct link_map *file = NULL;
        if (dladdr1(t->calls[i], &unused, (void **)&file, RTLD_DL_LINKMAP) &&
            !file->l_name[0]) // the program itself, and no library
            end +=
                sprintf(end, " %zx", (uintptr_t)t->calls[i] - 1 - file->l_addr);
    }
    sprintf(self, "/proc/%d/exe", (int)getpid());
    const char *command[COUNT_OF(t->calls) + 6] = {"addr2line", "-i", "-e",
                                                   self, "0"};
    pthread_mutex_lock(&lock);
    char **said = (char **)entry(&answers, numbers), *rest = numbers + 1;
    for (int count = 4;
         end > numbers && (command[count++] = strsep(&rest, " "));)
        continue;
    if (!*said)
        run_tool(command, said);
    pthread_mutex_unlock(&lock);
    return text("%s", *said);
}

const char *line_in(const struct trace *t, int n)
{
    if (t->in_script)
        return n ? NULL : site_name(t->in_script);
    char *rest = lines_of(t);
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *colon = strrchr(line, ':');
        unsigned number = colon ? strtoul(colon + 1, NULL, 10) : 0;
        if (number > 0 && line[0] == '/' && !in_toolkit(line) && n-- == 0) {
            *colon = '\0';
            const char *path = line;
            find_origin(&path, &number);
            return text("%s:%u", shortened(path), number);
        }
    }
    return NULL;
}

const char *trace_name(const struct trace *t)
{
    const char *line = line_in(t, 0);
    return line ? line : "(no line: compile the host code with -g)";
}

char *__cxa_demangle(const char *, char *, size_t *, int *);

char *plain_name(const char *mangled)
{
    const char *start = strstr(mangled, "_Z");
    char *name = start ? __cxa_demangle(start, NULL, NULL, NULL) : NULL;
    if (!name)
        return text("%s", mangled);
    char *to = name;
    int depth = 0;
    for (const char *from = name; *from; from++) {
        depth += strchr("<([", *from) != NULL;
        if (depth == 0 && (*from == ' ' || *from == ':'))
            to = name;
        else if (depth == 0)
            *to++ = *from;
        depth -= strchr(">)]", *from) != NULL;
    }
    *to = '\0';
    return name;
}
