// Tangled from the chapter simulator; edit that.
#include "gpusim/command/command.h"
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

const char *own_file(const char *name)
{
    char *self = realpath("/proc/self/exe", NULL);
    char *path = self ? text("%.*s%s", (int)(basename(self) - self), self,
                             *name ? name : basename(self))
                      : NULL;
    if (!path || access(path, R_OK) != 0)
        stop(BAD_USAGE,
             "gpusim: %s is missing from beside this program\n"
             "use make install, or a symbolic link, and not a copy",
             name);
    free(self);
    return path;
}

static char *value_after(const char *said, const char *label, const char *ends)
{
    const char *at = strstr(said, label);
    if (!at)
        stop(BAD_USAGE, "gpusim: %s does not say where its toolkit is\n%s",
             nvcc_path(), said);
    at += strlen(label);
    return text("%.*s", (int)strcspn(at, ends), at);
}

void write_file(const char *path, const char *content, size_t bytes, int mode)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    if (file < 0 || write(file, content, bytes) != (ssize_t)bytes ||
        close(file))
        stop(BAD_USAGE, "gpusim: %s: %s", path, strerror(errno));
}

static void make_link(const char *target, const char *path)
{
    if (symlink(target, path) != 0 && errno != EEXIST)
        stop(BAD_USAGE, "gpusim: %s: %s", path, strerror(errno));
}

void offer_libraries(const char *folder)
{
    static const char script[] =
        "EXTERN(gpusim_start) INPUT(libgpusim.a -lstdc++ -lm -ldl -lpthread)\n";
    static const char *const names[] = {"cudart", "cuda", "cublas", "cublasLt",
                                        "curand"};
    const char *ours = own_file("lib/libgpusim.a");
    make_link(ours, text("%s/libgpusim.a", folder));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_file(text("%s/lib%s.so", folder, names[i]), script,
                   sizeof script - 1, 0666);
        make_link(ours, text("%s/lib%s_static.a", folder, names[i]));
    }
    // nvlink would pass over an empty one, and take NVIDIA's.
    make_link(ours, text("%s/libcudadevrt.a", folder));
    write_file(text("%s/libculibos.a", folder), "!<arch>\n", 8, 0666);
}

static char *quoted(const char *word) // for a shell
{
    char *all = zeroed(4 * strlen(word) + 3, 1), *end = stpcpy(all, "'");
    for (; *word; word++)
        *word == '\'' ? end = stpcpy(end, "'\\''") : (*end++ = *word, end);
    *end = '\'';
    return all;
}

static void link_all(const char *pattern, const char *folder)
{
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        make_link(found.gl_pathv[i],
                  text("%s/%s", folder, basename(found.gl_pathv[i])));
    globfree(&found);
}

static void fill_toolkit(const char *folder, const char *script, int capability)
{
    char *said;
    run_tool((const char *[]){nvcc_path(), "-v", "nothing", NULL}, &said);
    const char *top = value_after(said, "#$ TOP=", "\n");
    mkdir(text("%s/bin", folder), 0777), mkdir(text("%s/lib64", folder), 0777);
    write_file(text("%s/bin/nvcc", folder), script, strlen(script), 0777);
    script =
        text("#!/bin/sh\necho %d\n", capability); // Makefiles ask this tool
    write_file(text("%s/bin/__nvcc_device_query", folder), script,
               strlen(script), 0777);
    link_all(text("%s/{ptxas,nvlink,fatbinary,cuobjdump,nvdisasm,bin2c}",
                  value_after(said, "#$ _HERE_=", "\n")),
             text("%s/bin", folder));
    link_all(text("%s/{lib64,lib}/lib{nvrtc,nvJitLink,cudadevrt}*", top),
             text("%s/lib64", folder));
    make_link(value_after(said, "#$ INCLUDES=\"-I", "\""),
              text("%s/include", folder));
    make_link(text("%s/nvvm", top), text("%s/nvvm", folder));
    make_link("lib64", text("%s/lib", folder));
    offer_libraries(text("%s/lib64", folder));
}

const char *cache_folder(void)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    cache =
        cache && *cache == '/' ? cache : text("%s/.cache", home ? home : "");
    char *ours = text("%s/gpusim", cache);
    mkdir(cache, 0700), mkdir(ours, 0777);
    if (access(ours, W_OK) != 0)
        stop(BAD_USAGE, "gpusim: %s: %s\nset XDG_CACHE_HOME to another folder",
             ours, strerror(errno));
    return ours;
}

const char *toolkit(const struct settings *s)
{
    const char *script =
        text("#!/bin/sh\nexec %s --nvcc %s --card %s --build-only \"$@\"\n",
             quoted(own_file("")), quoted(nvcc_path()), s->card.name);
    uint64_t hash = 0xcbf29ce484222325; // FNV-1a
    struct stat self = {0};
    stat(own_file(""), &self);
    for (const char *c = text("%s%jd", script, (intmax_t)self.st_mtime); *c;
         c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
    char *folder = text("%s/toolkit-%016jx", cache_folder(), (uintmax_t)hash);
    char *draft = text("%s.XXXXXX", folder);
    if (access(folder, F_OK) != 0 && mkdtemp(draft)) {
        fill_toolkit(draft, script, s->card.capability);
        if (rename(draft, folder) != 0)
            remove_tree(draft);
    }
    return folder;
}

char *redirect_settings(char *said, const char *folder)
{
    char *all = text("%s", "");
    for (char *line; said && *said && (line = strsep(&said, "\n"));) {
        char *flags = strstr(line, " \"-L"), *before = all;
        if (begins(line, "#$ TOP="))
            line = text("#$ TOP=%s", folder);
        else if (begins(line, "#$ NVVMIR_LIBRARY_DIR="))
            line = text("#$ NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice", folder);
        else if (begins(line, "#$ LIBRARIES="))
            line = text("#$ LIBRARIES=  \"-L%s/lib64\"", folder);
        else if (flags && strstr(line, "-lcudart"))
            line =
                text("%.*s \"-L%s/lib64\" %s", (int)(flags - line), line,
                     folder, strstr(flags, " -l") ? strstr(flags, " -l") : "");
        all = text("%s%s\n", all, line);
        free(before);
    }
    return all;
}
